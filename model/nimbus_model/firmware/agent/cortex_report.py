"""The cortex's settings and state, for the dashboard and `system.health`."""

from nimbus_model.firmware.agent.world import World
from nimbus_model.firmware.util import json

_NUMBERS = ("Tick", "Interval", "Words", "Hung", "Stale", "Breaker")


def cortex_report(world: World) -> json.Object:
    numbers = {f"cortex{name}": world.settings.number(f"cortex{name}") for name in _NUMBERS}
    return {
        "settings": {"cortexOn": world.settings.is_on("cortexOn"), **numbers},
        "lastBulletin": world.bulletin_outcome,
        "breakers": world.breakers.to_json(),
        **world.signals.summary(),
    }
