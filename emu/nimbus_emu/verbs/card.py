"""`card`."""

from typing import Literal

from nimbus_emu.bench.bench import Bench
from nimbus_emu.bench.verb import StepLoop, Verb
from nimbus_emu.bench.warnings import warn
from nimbus_emu.errors import Location
from nimbus_emu.targets.base import Capability

_CHANGES = {
    "remove": ("in", False),
    "insert": ("in", True),
    "fill": ("full", True),
    "free": ("full", False),
}


class Card(Verb):
    """Acts on the SD card while the device runs."""

    NAME, BODY, NEEDS = "card", Literal["remove", "insert", "fill", "free"], (Capability.CARD,)

    def __init__(self, bench: Bench, runner: StepLoop) -> None:
        super().__init__(bench, runner)
        self._states = {"in": bench.device.sd, "full": False}
        # By state: the step that made the card fail, and how much the device had done by then.
        self._faults: dict[str, tuple[Location, object]] = {}

    def run(self, body: str, at: Location) -> None:
        state, wanted = _CHANGES[body]
        if self._states[state] == wanted:
            warn(f"`card: {body}` changes nothing: the card is {'not ' * (not wanted)}{state}", at)
        else:
            self._end_fault(state)
            if body in ("remove", "fill"):
                self._faults[state] = at, self._card_use()
        self._states[state] = wanted
        self.bench.target.change_card(body)

    def finish(self) -> None:
        for state in [*self._faults]:
            self._end_fault(state)

    def _end_fault(self, state: str) -> None:
        at, use = self._faults.pop(state, ((), None))
        if use and use == self._card_use():
            warn("the device never used its card while this lasted", at)

    def _card_use(self) -> object:
        """Changes with every call to the card and every boot. None where nothing counts them."""
        if not {Capability.TRIPWIRE, Capability.CURRENT_PORT} <= self.bench.backend.capabilities:
            return None
        return self.bench.target.tripwire.totals().get("card"), self.bench.monitor.boot_count
