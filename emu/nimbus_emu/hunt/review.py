"""Plays scenarios on two firmwares side by side, and notes everything that differs."""

from collections.abc import Iterator
from contextlib import ExitStack
from typing import Any

from nimbus_emu.bench.bench import firmware_of
from nimbus_emu.bench.change_groups import Review
from nimbus_emu.bench.changes import Change, changes_between
from nimbus_emu.errors import CheckFailed
from nimbus_emu.hunt.playthrough import Playthrough
from nimbus_emu.language.document import Loaded
from nimbus_emu.language.needs import reason_to_skip
from nimbus_emu.language.step import Step
from nimbus_emu.targets.base import Backend, Capability

# Any change to the code moves the heaps a little.
_NOTABLE_BYTES = {
    "lowest free heap": 256,
    "free heap at the end": 256,
    "free PSRAM at the end": 4096,
}


def _without_times(value: Any, clean: Any) -> Any:
    if isinstance(value, dict):
        return {key: _without_times(part, clean) for key, part in value.items()}
    if isinstance(value, list):
        return [_without_times(part, clean) for part in value]
    return clean(value) if isinstance(value, str) else value


class _Side:
    def __init__(self, play: Playthrough, other: Backend) -> None:
        self.play, self._bench = play, play.bench
        self._bench.services.ledger.keeps_traffic = True
        self._bench.firmware.accept_names_of(other.project)
        self.failure = ""

    def next_step(self) -> dict[str, list[Any]]:
        """Its traffic. A failed check does not end the run, since later steps may show more."""
        try:
            self.play.play_next()
            self.failure = ""
        except CheckFailed as failure:
            self._bench.timeline.cancel_side_tasks()
            self.failure = str(failure).partition("\n")[0]
        ledger = self._bench.services.ledger
        traffic = dict(ledger.traffic)
        ledger.traffic.clear()
        return traffic

    def ending(self) -> tuple[dict[str, int], dict[str, Any]]:
        """Its heap figures, and what it holds after a power cut."""
        bench = self._bench
        try:
            with bench.backend.project.in_use():
                bench.firmware.wait_until_idle()
                free = bench.firmware.read_figures()
                figures = (
                    bench.monitor.lowest_heap or 0,
                    free.get("heap", 0),
                    free.get("psram", 0),
                )
                if Capability.POWER in bench.backend.capabilities:
                    self.play.runner.step(Step.model_validate({"reboot": "power"}))
                held = bench.firmware.read_stored(self.play.steps)
                stored = {**held.items, "history": [*held.messages.elements()]}
                for number, probe in enumerate(self.play.scenario.probes, 1):
                    stored[f"probe {number}"] = self.play.runner.probe(probe, ())
        except CheckFailed as failure:
            return {}, {"unreadable": str(failure).partition("\n")[0]}
        return dict(zip(_NOTABLE_BYTES, figures, strict=True)), stored


def _final_changes(old: _Side, new: _Side, masked: frozenset[str]) -> Iterator[Change]:
    (old_heap, old_stored), (new_heap, new_stored) = old.ending(), new.ending()
    for name in {**old_stored, **new_stored}:
        before, after = (
            {name: each[name]} if name in each else {} for each in (old_stored, new_stored)
        )
        yield from changes_between(before, after, "stored ", masked)
    for name in old_heap.keys() & new_heap.keys():
        if abs(difference := new_heap[name] - old_heap[name]) >= _NOTABLE_BYTES[name]:
            after_text = f"{new_heap[name]:,} bytes ({difference:+,})"
            yield Change.of(f"the {name}", [f"{old_heap[name]:,} bytes"], [after_text])


def review(loaded: Loaded, old: Backend, new: Backend, seed: int) -> Review:
    found, name, firmware = Review(), loaded.source.name, firmware_of(new)
    if reason := reason_to_skip(loaded.scenario, old) or reason_to_skip(loaded.scenario, new):
        found.skipped.append(f"{name}: {reason}")
        return found
    with ExitStack() as cleanup:
        before, after = (
            _Side(cleanup.enter_context(Playthrough(loaded, backend, seed, False)), other)
            for backend, other in ((old, new), (new, old))
        )
        for number in range(len(after.play.steps) + 1):
            place, traffic = f"{name}, step {number}", (before.next_step(), after.next_step())
            changes: list[Change] = []
            if traffic[0] != traffic[1]:
                was, now = (_without_times(each, firmware.without_time_of_day) for each in traffic)
                for service in sorted({*was, *now}):
                    sent = was.get(service, []), now.get(service, [])
                    changes += changes_between(*sent, f"{service} ", firmware.MASKED_KEYS)
            if before.failure != after.failure:
                was, now = ([each.failure or "The step passes."] for each in (before, after))
                changes.append(Change.of("the scenario's own checks", was, now))
            elif after.failure:
                found.problems.append(f"{place} fails on both: {after.failure}")
            found.changes.add(changes, place, firmware.PLACE_NAMES)
        found.changes.add(
            _final_changes(before, after, firmware.MASKED_KEYS), f"{name}, at its end", {}
        )
    found.scenarios, found.steps = 1, len(after.play.steps)
    return found
