"""`reboot`."""

from collections.abc import Iterable
from typing import Literal

from nimbus_emu.bench.verb import Verb
from nimbus_emu.errors import Location
from nimbus_emu.targets.base import Capability

_NEEDS = {
    "power": [Capability.POWER],
    "soft": [Capability.SOFT_REBOOT],
    "flash": [Capability.POWER, Capability.FLASH],
}


class Reboot(Verb):
    """Restarts the device by a power cut or from the console. `flash` also erases NVS, and the next
    `mcp` step or scripted turn then enters the keys again."""

    NAME, BODY = "reboot", Literal["power", "soft", "flash"]
    WORKS_WHILE_DOWN = OUTLASTS_ITS_EFFECTS = True

    @classmethod
    def needs(cls, body: str) -> Iterable[str]:
        return _NEEDS[body]

    def run(self, body: str, at: Location) -> None:
        self.bench.reboot(body)
