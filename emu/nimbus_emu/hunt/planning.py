"""Decides what a sweep is to try, for the command line and for pytest."""

from collections.abc import Callable, Iterable, Iterator
from pathlib import Path

from nimbus_emu.errors import BadInput
from nimbus_emu.hunt.subject import Subject
from nimbus_emu.language.needs import reason_to_skip
from nimbus_emu.targets.base import Backend, Capability

_NEEDS = {
    "power": {Capability.TRIPWIRE},
    "storage": {Capability.TRIPWIRE, Capability.CURRENT_PORT},
    "alloc": {Capability.TRIPWIRE, Capability.CPP},
    "schedule": {Capability.TRIPWIRE, Capability.CPP, Capability.CURRENT_PORT},
    "network": {Capability.SERVICES},
}


def check_able(kind: str, backend: Backend) -> None:
    able = backend.capabilities
    # An older copy of the firmware has no hosts of its own, but reaches the stand-ins.
    missing = set() if kind == "network" and Capability.TRIPWIRE in able else _NEEDS[kind] - able
    if missing:
        advice = "; try native" * (backend.name != "native")
        raise BadInput(f"sweep {kind} {backend.lack(missing)}{advice}")


def subjects_of(
    files: Iterable[Path],
    backend: Backend,
    seed: int,
    card: bool | None,
    on_skip: Callable[[Path, str], None],
) -> Iterator[Subject]:
    for file in files:
        for subject in Subject(file, backend, seed, card).each_variant():
            scenario = subject.load().scenario
            if reason := scenario.skip_sweeps or reason_to_skip(scenario, backend):
                on_skip(file, reason)
            else:
                yield subject


def unread_warning(path: Path, names: Iterable[str]) -> str:
    return f"{path} changes {', '.join(names)}, which no probe reads, so a loss there would pass"
