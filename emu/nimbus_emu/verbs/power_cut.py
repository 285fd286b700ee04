"""`power_cut`."""

from pydantic import Field

from nimbus_emu.bench.verb import Verb
from nimbus_emu.errors import CheckFailed, Location
from nimbus_emu.language.values import Node
from nimbus_emu.targets.base import Capability


class PowerCut(Node):
    at_write: int = Field(ge=1, le=10**9)
    """Which write is torn, counted from here over flash, NVS and the card."""


class PowerCutVerb(Verb):
    """Cuts the power during a write of a later step. The scenario fails if that never comes."""

    NAME, BODY, NEEDS = "power_cut", PowerCut, (Capability.TRIPWIRE,)
    _at: Location | None = None

    def run(self, body: PowerCut, at: Location) -> None:
        self.finish()
        self._at = at
        self.bench.target.tripwire.cut_power_at(body.at_write)

    def finish(self) -> None:
        if self._at is not None and self.bench.target.tripwire.is_cut_due:
            raise CheckFailed("the device never came to the write of the `power_cut`", self._at)
