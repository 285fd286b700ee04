"""`clock`."""

from nimbus_emu.bench.verb import Verb
from nimbus_emu.errors import Location
from nimbus_emu.language.values import Clock, ClockChange
from nimbus_emu.targets.base import Capability


class ClockVerb(Verb):
    """Jumps the calendar, and lets due upkeep run. Give +31d, -2h, or a date."""

    NAME, BODY, NEEDS = "clock", Clock, (Capability.PROVISIONING,)

    def run(self, body: ClockChange, at: Location) -> None:
        self.bench.change_clock(body)
        if not self.bench.timeline.is_in_side_task:
            self.bench.wait_for_upkeep()
