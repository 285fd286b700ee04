"""Plays a scenario while the port notes who allocates what."""

from contextlib import suppress
from pathlib import Path

from nimbus_emu.bench.bench import Bench
from nimbus_emu.bench.runner import Runner
from nimbus_emu.bench.snapshots import Snapshots
from nimbus_emu.console.heap_owners import HeapOwners, Snapshot, owners_of, split_notes
from nimbus_emu.console.sites import Sites
from nimbus_emu.errors import CheckFailed
from nimbus_emu.language.document import Loaded
from nimbus_emu.targets.base import Backend, Capability

NEEDS = frozenset({Capability.TRIPWIRE, Capability.CPP, Capability.CURRENT_PORT})


def watch_heap(loaded: Loaded, backend: Backend, seed: int) -> HeapOwners:
    """Up to the scenario's end, or to its failure."""
    scenario, path = loaded.scenario, Path(loaded.source.name)
    after_steps: list[Snapshot] = []
    at_resets: list[Snapshot] = []
    with (
        backend.project.in_use(),
        Bench(
            backend, scenario.device, scenario.device.hardware(seed, path), hosts=scenario.services
        ) as bench,
    ):
        bench.target.watches_heap = True
        runner = Runner(bench, scenario.limits, Snapshots(path.parent), scenario.recording)

        def look(into: list[Snapshot] = after_steps) -> None:
            *earlier, now = split_notes(bench.target.inspect())
            at_resets.extend(Snapshot(0, 0, notes) for notes in earlier)
            into.append(Snapshot(bench.monitor.boot_count, len(after_steps), now))

        take_figures = bench.before_reboot

        def before_reboot() -> None:
            take_figures()
            look(at_resets)

        runner.on_step_done, bench.before_reboot = look, before_reboot
        try:
            runner.boot(scenario.boot.expect)
            look()
            for index, step in enumerate(scenario.steps):
                runner.step(step, ("steps", index))
        except CheckFailed:
            with suppress(CheckFailed):
                look()
    every = (note.site for each in (*after_steps, *at_resets) for note in each.notes)
    return owners_of(after_steps, at_resets, Sites(backend.elf, backend.project.sources, every))
