"""Finds the files and NVS keys that a scenario changes, and whose loss a sweep would not see."""

import re
from collections import Counter
from functools import partial

from nimbus_emu.bench.holdings import Holdings
from nimbus_emu.errors import CheckFailed
from nimbus_emu.hunt.attempt import Attempt
from nimbus_emu.hunt.playthrough import Playthrough
from nimbus_emu.hunt.point import Point
from nimbus_emu.targets.base import Capability
from nimbus_emu.targets.emulated import EmulatedTarget
from nimbus_emu.targets.stores import Content, read_stores, replace_store

# A store counts as unread when this many of its changes could be undone unnoticed.
_TRIES = 3


def _holdings_with(undone: dict[str, Content | None], play: Playthrough) -> Holdings | None:
    target, look = play.bench.target, Attempt(play, Point(0, "undone"))
    assert isinstance(target, EmulatedTarget)
    try:
        look.end_faults()
        target.power_off()
        for name, content in undone.items():
            replace_store(target.state, name, content)
        return look.read_holdings(restarts=True)
    except CheckFailed:
        return None


class UnreadStores:
    """Takes a change back, and sees whether any answer differs after a restart."""

    def __init__(self, play: Playthrough) -> None:
        self._play, self._known = play, re.compile("|".join(play.bench.firmware.KNOWN_STORES))
        self._before: dict[str, Content] | None = None
        self._tries, self._noticed = Counter[str](), set[str]()

    def look(self, is_swept: bool) -> None:
        """After each step."""
        bench = self._play.bench
        if Capability.TRIPWIRE not in bench.backend.capabilities:
            return
        if not isinstance(bench.target, EmulatedTarget):
            return
        now = read_stores(bench.target.state, lambda name: not self._known.fullmatch(name))
        before, self._before = self._before, now
        if before is None or not is_swept:
            return
        open_names = {
            name for name in {*before, *now} - self._noticed if self._tries[name] < _TRIES
        }
        if changed := sorted(name for name in open_names if before.get(name) != now.get(name)):
            usual = self._play.aside(partial(_holdings_with, {}))
            self._tries.update(changed)
            for name in changed:
                if self._play.aside(partial(_holdings_with, {name: before.get(name)})) != usual:
                    self._noticed.add(name)

    def names(self) -> list[str]:
        return sorted(self._tries.keys() - self._noticed)
