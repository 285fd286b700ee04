"""`card`."""

from typing import Literal

from nimbus_emu.bench.verb import Verb
from nimbus_emu.errors import Location
from nimbus_emu.targets.base import Capability


class Card(Verb):
    """Acts on the SD card while the device runs."""

    NAME, BODY, NEEDS = "card", Literal["remove", "insert", "fill", "free"], (Capability.CARD,)

    def run(self, body: str, at: Location) -> None:
        self.bench.target.change_card(body)
