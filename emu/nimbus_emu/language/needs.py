"""Says why a target cannot run a scenario."""

from nimbus_emu.language.document import BaseScenario
from nimbus_emu.targets.base import Backend


def reason_to_skip(scenario: BaseScenario, backend: Backend) -> str | None:
    with backend.project.in_use():
        missing = {*scenario.needs()} - backend.capabilities
    return backend.lack(missing) if missing else None
