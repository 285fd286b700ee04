"""A scenario with the keys that Nimbus adds."""

from collections.abc import Iterator
from typing import Self, cast

from pydantic import Field, model_validator

from nimbus_emu.language.document import BaseDevice, BaseScenario
from nimbus_emu.language.long_steps import typical_of
from nimbus_emu.language.step import Step, all_steps
from nimbus_emu.nimbus.device import Device
from nimbus_emu.nimbus.recording import Exchange
from nimbus_emu.targets.base import Capability

# Nimbus console commands that change what a device has stored, or spend its owner's money.
_WRITING_COMMANDS = ("TURN ", "WIFI ", "SET ", "SET+ ", "WIPE", "CLOCK ")


def _writes(step: Step) -> bool:
    sent = (step.serial.send or "") if step.serial else (step.write_serial or b"").decode("latin-1")
    return any(line.strip().startswith(_WRITING_COMMANDS) for line in sent.splitlines())


class Scenario(BaseScenario):
    device: Device = Field(default_factory=Device)
    """The device as it is at the first boot."""
    recording: list[Exchange] = []
    """The providers' answers, as `record` wrote them."""

    def needs(self) -> Iterator[str]:
        yield from super().needs()
        if any(map(_writes, all_steps([*typical_of(self.steps), *self.probes]))):
            yield Capability.WRITES

    def on_device(self, device: BaseDevice) -> Self:
        return super().on_device(cast(Device, device).with_groups(self.device.groups))

    @model_validator(mode="after")
    def _tell_groups_from_people(self) -> Self:
        turns = (step.body for step in all_steps(self.steps) if step.verb == "turn")
        self.device.with_groups(frozenset(turn.group for turn in turns if turn.group))
        return self
