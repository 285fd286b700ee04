"""What a scenario asks of a target."""

from collections.abc import Iterator

from nimbus_emu.scenario.document import Scenario
from nimbus_emu.scenario.steps import Step, all_steps
from nimbus_emu.scenario.values import SECOND
from nimbus_emu.targets.base import Backend, Capability

_LONGEST_REAL_WAIT = 120 * SECOND
# Nimbus console commands that change what a device has stored, or spend its owner's money.
_WRITING_COMMANDS = ("TURN ", "WIFI ", "SET ", "SET+ ", "WIPE", "CLOCK ")
_REBOOTS = {
    "power": [Capability.POWER],
    "soft": [Capability.SOFT_REBOOT],
    "flash": [Capability.POWER, Capability.FLASH],
}


def _writes(step: Step) -> bool:
    sent = (step.serial.send or "") if step.serial else (step.write_serial or b"").decode("latin-1")
    if any(line.strip().startswith(_WRITING_COMMANDS) for line in sent.splitlines()):
        return True
    return bool(step.http and step.http.method != "get")


def _needs_of(steps: list[Step]) -> Iterator[Capability]:
    for step in all_steps(steps):
        turn = step.turn
        if turn or step.synthesis or step.telegram or step.mcp or step.fault or step.clock:
            yield Capability.PROVISIONING
        if step.chat or step.bulletin:
            yield from (Capability.PROVISIONING, Capability.HTTP)
        if step.bulletin and not step.bulletin.refresh:
            yield Capability.VIRTUAL_TIME
        if step.power_cut or step.route:
            yield Capability.TRIPWIRE
        if step.card:
            yield Capability.CARD
        if _writes(step):
            yield Capability.WRITES
        if (
            step.http
            or step.mcp
            or step.telegram
            or (turn and (turn.via == "web" or turn.expect.has("turn")))
        ):
            yield Capability.HTTP
        yield from _REBOOTS.get(step.reboot or "", ())
        if (step.wait or 0) > _LONGEST_REAL_WAIT:
            yield Capability.VIRTUAL_TIME


def reason_to_skip(scenario: Scenario, backend: Backend) -> str | None:
    needs, device = {*scenario.requires, *_needs_of(scenario.steps)}, scenario.device
    is_seeded = device.memories or device.history or device.files
    if is_seeded or not device.sd or device.state or device.flash:
        needs.add(Capability.FLASH)
    if not device.psram or device.unusual_send_buffer:
        needs.add(Capability.EXACT_HEAP)
    if device.model_fields_set - {"sd", "state"}:
        needs.add(Capability.PROVISIONING)
    if scenario.limits.model_dump(exclude_none=True):
        needs.add(Capability.NIMBUS)
    if scenario.limits.stack_headroom is not None:
        needs.add(Capability.CPP)
    missing = needs - backend.capabilities
    if not missing:
        return None
    unlockable = backend.name == "board" and missing <= {
        Capability.PROVISIONING,
        Capability.WRITES,
        Capability.HTTP,
    }
    hint = " without --reprovision" if unlockable and backend.dialect.is_nimbus else ""
    hint = " without --url" if unlockable and missing == {Capability.HTTP} else hint
    return f"needs {', '.join(sorted(missing))}, which {backend.name} lacks{hint}"
