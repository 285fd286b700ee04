"""What the targets that keep their flash in a `State` have in common."""

from collections.abc import Callable
from dataclasses import replace

from nimbus_emu.targets.base import Hardware, Target
from nimbus_emu.targets.saved_state import SavedState
from nimbus_emu.targets.state import State
from nimbus_model.board.profile import n16r8


class EmulatedTarget(Target):
    def __init__(self, hardware: Hardware, state: State | None = None) -> None:
        self.hardware = hardware
        self.state = state or State(hardware)
        self.profile = replace(
            n16r8(),
            psram=n16r8().psram if hardware.has_psram else 0,
            tls_send_buffer=hardware.tls_send_buffer or n16r8().tls_send_buffer,
        )
        self._boots = 0

    def next_seed(self) -> int:
        """Each boot gets other random numbers, and each run the same ones."""
        self._boots += 1
        return (self.hardware.seed * 1_000_003 + self._boots) % 2**63

    def is_soft_reset(self) -> bool:
        """Call once when the device has reset by itself."""
        if was_cut := self.tripwire.take_power_loss():
            self.on_power_cut()
        return not was_cut

    def firmware_options(self) -> dict[str, object]:
        return {"ballast": n16r8().ballast}

    def read_settings(self) -> dict[str, str]:
        return self.state.read_settings()

    def write_settings(self, settings: dict[str, str], erase: bool = False) -> None:
        self.state.write_settings(settings, erase)

    def change_card(self, action: str) -> None:
        self.state.change_card(action)

    def saved(self) -> Callable[[], None]:
        state, restore_counts = SavedState(self.state), self.tripwire.saved()

        def restore() -> None:
            state.restore()
            restore_counts()

        return restore

    def enter_branch(self) -> None:
        self.tripwire.stop_tracing()

    def close(self) -> None:
        try:
            self.power_off()
        finally:
            self.state.close()
