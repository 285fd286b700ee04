"""The least free heap and turn stack with which Nimbus passes a scenario."""

import re
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import cast

from nimbus_emu.bench.suite import Result, run_loaded
from nimbus_emu.errors import BadInput, CheckFailed, NimbusError, TargetUnavailable
from nimbus_emu.hunt.headroom import LOG_PREFIX, Headroom, bisect
from nimbus_emu.language.document import Loaded, load
from nimbus_emu.language.matrix import variants
from nimbus_emu.language.yaml_source import Source
from nimbus_emu.nimbus.scenario import Scenario
from nimbus_emu.targets.base import Backend, Capability
from nimbus_model.board.profile import n16r8

_AT_REST = re.compile(LOG_PREFIX + r"boot: at rest heap=([0-9]+)", re.MULTILINE)
_FLOORS = {
    "turn_floor": re.compile(LOG_PREFIX + r"\S+ turn refused: free heap", re.MULTILINE),
    "recall_floor": re.compile(LOG_PREFIX + r"\S+ recall skipped: low heap", re.MULTILINE),
}
_bisect = partial(bisect, floors=_FLOORS)
# The bounds that a scenario file may give.
_HEAP_MAX = 160_000
_STACK_MIN = 1024
# A stack pointer moves in steps of this size.
_STACK_STEP = 16


def _heap_at_rest(result: Result) -> int:
    if found := _AT_REST.search(result.log):
        return int(found[1])
    raise CheckFailed("the firmware did not log its heap at rest")


@dataclass(frozen=True)
class _Trials:
    loaded: Loaded
    backend: Backend
    seed: int

    def run(self, free_heap: int | None = None, **options: int) -> Result:
        scenario, source = cast(Scenario, self.loaded.scenario), self.loaded.source
        changes: dict[str, object] = {} if free_heap is None else {"free_heap": free_heap}
        changes["options"] = scenario.device.options.model_copy(update=options)
        device = scenario.device.model_copy(update=changes)
        # The default floor would hide the allocation that fails first.
        limits = scenario.limits.model_copy(update={"heap_floor": scenario.limits.heap_floor or 0})
        changed = scenario.model_copy(update={"device": device, "limits": limits})
        # The search crashes on purpose and shows no backtrace, so it need not decode one.
        is_as_written = free_heap is None and not options
        backend = self.backend if is_as_written else replace(self.backend, elf=None)
        result = run_loaded(Loaded(changed, source), backend, self.seed)
        # A target that broke down says nothing about what the firmware needs.
        if result.status == "error":
            is_target = result.exit_code == TargetUnavailable.exit_code
            raise (TargetUnavailable if is_target else BadInput)(result.message)
        return result


def _search(trials: _Trials, found: Headroom) -> None:
    as_written = trials.run()
    if as_written.status == "skipped":
        found.status, found.message = "skipped", as_written.message
        return
    if as_written.status == "failed":
        raise CheckFailed(f"it fails as it stands, so it has no headroom\n{as_written.message}")
    at_rest = min(_heap_at_rest(as_written), _HEAP_MAX)
    found.free_heap = heap = _bisect(trials.run, 0, at_rest)
    if not heap:
        raise CheckFailed(f"it fails once `free_heap` is forced to its own figure, {at_rest}")
    if heap.below and heap.below.floor:
        found.free_heap_without_floors = _bisect(
            lambda size: trials.run(size, turn_floor=0, recall_floor=0), 0, at_rest
        )
        if not found.free_heap_without_floors:
            found.message = "with the floors at 0 it fails on any heap"
    if Capability.CPP in trials.backend.capabilities:
        stack = cast(Scenario, trials.loaded.scenario).device.options.turn_stack
        found.turn_stack = _bisect(
            lambda size: trials.run(turn_stack=size), _STACK_MIN, stack, _STACK_STEP
        )
        if not found.turn_stack:
            raise CheckFailed(f"it fails once `turn_stack` is set to {stack}")


def measure(path: Path, backend: Backend, seed: int) -> Headroom:
    found = Headroom(path.stem, str(path))
    try:
        with backend.project.in_use():
            loaded = variants(load(Source.read(path)), path.stem)[0]
        found.name = loaded.scenario.name or found.name
        _search(_Trials(loaded, backend, seed), found)
    except NimbusError as error:
        found.status = "failed" if isinstance(error, CheckFailed) else "error"
        found.message, found.exit_code = str(error), error.exit_code
    return found


def resident_bytes(backend: Backend, seed: int) -> int | None:
    """The internal RAM that the firmware keeps at rest. None where the profile is not the heap."""
    if Capability.EXACT_HEAP not in backend.capabilities:
        return None
    result = _Trials(load(Source("the default device", "steps: []")), backend, seed).run()
    if result.status != "passed":
        raise CheckFailed(f"the firmware does not come to rest\n{result.message}")
    return n16r8().internal_heap - n16r8().ballast - _heap_at_rest(result)
