"""Turns the user's options into a backend that is ready to run."""

from dataclasses import dataclass
from functools import partial
from pathlib import Path

from nimbus_emu.errors import BadInput
from nimbus_emu.targets.base import Backend, Capability
from nimbus_model.sources import FIRMWARE_DIR

TARGET_NAMES = ("model", "native")


@dataclass(frozen=True)
class Choice:
    target: str | None = None
    firmware: Path | None = None
    seed: int = 0

    @property
    def name(self) -> str:
        return self.target or ("native" if self.firmware else "model")


def _model(choice: Choice) -> Backend:
    from nimbus_emu.targets.model import ModelTarget

    if choice.firmware:
        raise BadInput("the model cannot run --firmware; leave out --target, or use native")
    capabilities = frozenset(Capability) - {Capability.CPP}
    return Backend("model", "the Python model, not the C++ firmware", capabilities, ModelTarget)


def _native(choice: Choice) -> Backend:
    from nimbus_emu.targets.native import NativeTarget
    from nimbus_emu.targets.native_build import build_native

    program = build_native(choice.firmware or FIRMWARE_DIR)
    origin = (
        f"the C++ firmware in {choice.firmware}" if choice.firmware else "the shipped C++ firmware"
    )
    firmware = f"{origin} (build {program.name.removeprefix('nimbus-')})"
    return Backend("native", firmware, frozenset(Capability), partial(NativeTarget, program))


def prepare(choice: Choice) -> Backend:
    """Builds the firmware if need be."""
    return {"model": _model, "native": _native}[choice.name](choice)
