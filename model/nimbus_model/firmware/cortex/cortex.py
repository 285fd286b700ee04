"""The device's own background work, when `cortexOn` is set."""

from nimbus_model.firmware.agent.sub_agents import SubAgents
from nimbus_model.firmware.agent.world import World
from nimbus_model.firmware.cortex.bulletin import make_bulletin
from nimbus_model.firmware.cortex.coherence import consolidate, observe
from nimbus_model.firmware.health.breakers import PAUSE_MS
from nimbus_model.firmware.net.http_client import NO_LIMIT_MS
from nimbus_model.firmware.net.stream import Deadline


class Cortex:
    def __init__(self, world: World, sub_agents: SubAgents) -> None:
        self._world, self._kernel, self._sub_agents = world, world.board.kernel, sub_agents
        self._next_tick = Deadline(self._kernel)
        self._bulletin_made_ms = self._checked_fact = 0

    def idle_ms(self) -> int:
        world = self._world
        if not world.settings.is_on("cortexOn"):
            return NO_LIMIT_MS
        until_tick = max(0, self._next_tick.left_ms)
        can_ask = world.has_heap_for_work and world.breakers.allows("bulletin")
        return min(until_tick, self._until_bulletin_ms()) if can_ask else until_tick

    def step(self) -> None:
        world, setting = self._world, self._world.settings.number
        if self._next_tick.passed:
            self._sub_agents.supervise(setting("cortexHung"))
            if world.has_heap_for_work:
                observe(world)
                self._checked_fact = consolidate(world, self._checked_fact)
            self._next_tick = Deadline(self._kernel, setting("cortexTick") * 1000)
        else:
            world.bulletin_outcome = make_bulletin(world, setting("cortexWords"))
            self._bulletin_made_ms = self._kernel.uptime_ms
            world.board.log("I", "cortex", f"bulletin outcome={world.bulletin_outcome}")

    def _until_bulletin_ms(self) -> int:
        if self._world.bulletin_outcome == "due":
            return 0
        interval_ms = self._world.settings.number("cortexInterval") * 1000
        if self._world.bulletin_outcome == "provider_failed":
            interval_ms = min(interval_ms, PAUSE_MS)
        return max(0, self._bulletin_made_ms + interval_ms - self._kernel.uptime_ms)
