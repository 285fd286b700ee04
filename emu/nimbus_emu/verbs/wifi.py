"""`wifi`."""

from typing import Literal

from nimbus_emu.bench.verb import Verb
from nimbus_emu.bench.warnings import warn
from nimbus_emu.errors import Location
from nimbus_emu.targets.base import Capability

# ESP-IDF's wifi_err_reason_t: a handshake or a beacon timed out, or no access point was found.
_REASONS = {"up": 0, "wrong_password": 15, "drop": 200, "no_network": 201}


class Wifi(Verb):
    """Takes Wi-Fi down for that reason, until it is `up` again."""

    NAME, BODY = "wifi", Literal["up", "drop", "wrong_password", "no_network"]
    NEEDS = (Capability.TRIPWIRE, Capability.CURRENT_PORT)

    def run(self, body: str, at: Location) -> None:
        tripwire = self.bench.target.tripwire
        if tripwire.link_down_reason == _REASONS[body]:
            warn(f"`wifi: {body}` changes nothing", at)
        tripwire.link_down_reason = _REASONS[body]
        # Lets the device run, so that it notices the change.
        self.bench.timeline.sleep(1000)
