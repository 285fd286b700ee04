"""`wait`."""

from nimbus_emu.bench.verb import Verb
from nimbus_emu.errors import Location
from nimbus_emu.language.values import SECOND, Duration
from nimbus_emu.targets.base import Capability

_LONGEST_REAL_WAIT = 120 * SECOND


class Wait(Verb):
    """Lets the device run for this long, as in 10m."""

    NAME, BODY = "wait", Duration
    WORKS_WHILE_DOWN = OUTLASTS_ITS_EFFECTS = IS_IDLE = True

    @classmethod
    def needs(cls, body: int) -> list[str]:
        return [Capability.VIRTUAL_TIME] if body > _LONGEST_REAL_WAIT else []

    def run(self, body: int, at: Location) -> None:
        self.bench.timeline.sleep(body)
