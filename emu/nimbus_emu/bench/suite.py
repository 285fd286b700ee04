"""Runs scenario files and says how each went."""

import re
import time
from collections.abc import Generator, Iterable, Iterator, Mapping, Sequence
from contextlib import closing
from dataclasses import dataclass, field, replace
from functools import partial
from itertools import chain
from pathlib import Path
from typing import Any, Literal, Self

from nimbus_emu.bench.bench import Bench
from nimbus_emu.bench.chronicle import Chronicle, chronicle_of
from nimbus_emu.bench.heap_watch import NEEDS, watch_heap
from nimbus_emu.bench.kept_state import clear_folder
from nimbus_emu.bench.progress import step_counter
from nimbus_emu.bench.runner import Runner
from nimbus_emu.bench.snapshots import Snapshots
from nimbus_emu.bench.transcript import Transcript
from nimbus_emu.bench.workers import in_parallel
from nimbus_emu.console.backtrace import CannotDecode, Elf, brief
from nimbus_emu.console.heap_owners import HeapOwners
from nimbus_emu.console.monitor import plain
from nimbus_emu.console.sites import Sites
from nimbus_emu.console.task_report import task_lines
from nimbus_emu.console.triage import Crash
from nimbus_emu.errors import BadInput, CheckFailed, NimbusError, TargetUnavailable
from nimbus_emu.files import read_text
from nimbus_emu.language.document import BaseDevice, Loaded, load
from nimbus_emu.language.long_source import source_of
from nimbus_emu.language.long_steps import LongSteps, verbs_of
from nimbus_emu.language.matrix import variants
from nimbus_emu.language.needs import reason_to_skip
from nimbus_emu.language.values import SECOND
from nimbus_emu.language.yaml_source import FILE_BYTES_MAX
from nimbus_emu.plugins import Project, blame, current_project
from nimbus_emu.targets.base import Backend, Hardware

_TAIL_LINES = 15
_BREAKDOWNS_MAX = 3
_HEAP_LIMITS = ("heap_floor", "heap_growth", "largest_block")
_HEAP_TROUBLE = re.compile("heap: allocation failed|is under the floor of")
_OWNERS_SHOWN = 4
_WROTE = "wrote the snapshot"

Status = Literal["passed", "failed", "skipped", "error"]


@dataclass
class Result:
    name: str
    path: str
    status: Status = "passed"
    message: str = ""
    exit_code: int = 0
    seconds: float = 0
    device_seconds: float = 0
    lowest_heap: int | None = None
    warnings: list[str] = field(default_factory=list)
    log: str = ""
    traffic: dict[str, list[Any]] = field(default_factory=dict)
    # The request that each exchange of the scenario's recording has answered.
    played_back: dict[int, Any] = field(default_factory=dict)
    chronicle: Chronicle | None = None
    # With the traffic: the device's date at the start, and at the end of each step.
    dates: list[int] = field(default_factory=list)
    has_heap_trouble: bool = False
    heap_owners: HeapOwners | None = None

    def strictly(self) -> Self:
        """As `--strict` sees it."""
        doubts = [each for each in self.warnings if not each.startswith(_WROTE)]
        if self.status == "passed" and doubts:
            self.stop(CheckFailed(""), f"{self.path}: under --strict, its warnings fail it")
        return self

    def stop(self, error: NimbusError, message: str) -> None:
        self.status = "failed" if isinstance(error, CheckFailed) else "error"
        self.message, self.exit_code = message, error.exit_code


def serial_tail(bench: Bench) -> str:
    text = bench.monitor.text_since(-_TAIL_LINES) + plain(bench.monitor.unfinished_line)
    lines = text.splitlines()[-_TAIL_LINES:]
    return "serial tail:\n" + ("\n".join(f"  {line[:160]}" for line in lines) or "  (nothing)")


def _backtrace(crashes: Sequence[Crash], elf: Path | None, sources: Path) -> list[str]:
    """Of the last crash, where it can be decoded. The serial tail has the addresses."""
    if not (elf and crashes and crashes[-1].backtrace):
        return []
    try:
        places = Elf(elf, sources).decode(crashes[-1].backtrace)
    except (BadInput, CannotDecode):
        return []
    frames = [f"  {brief(places[each])}" for each in crashes[-1].backtrace if each in places]
    return [f"backtrace of the last crash, {crashes[-1]}:", *frames]


def _tasks(bench: Bench) -> list[str]:
    """After a watchdog reset, or when a task is left waiting for a lock."""
    try:
        notes = bench.target.inspect()
    except NimbusError:
        return []
    at_watchdog = [*{note.words[0]: note for note in notes if note.kind == "watchdog"}.values()]
    now = [note for note in notes if note.kind == "task"]
    if not (shown := at_watchdog or now * any(note.words[1] == "lock" for note in now)):
        return []
    sites = Sites(bench.backend.elf, bench.backend.project.sources, (note.site for note in shown))
    title = "the tasks when the watchdog fired:" if at_watchdog else "the tasks now:"
    return [title, *(f"  {line}" for line in task_lines(shown, sites))]


def _is_about_the_heap(failure: CheckFailed, bench: Bench) -> bool:
    is_limit = failure.location[:1] == ("limits",) and failure.location[1] in _HEAP_LIMITS
    logged = (line.text for line in bench.monitor.lines if line.is_log)
    return is_limit or any(_HEAP_TROUBLE.search(text) for text in logged)


def hardware_for(device: BaseDevice, seed: int, beside: Path) -> Hardware:
    return device.hardware(seed, beside)


def _play(
    loaded: Loaded,
    bench: Bench,
    result: Result,
    snapshots: Snapshots,
    elf: Path | None,
    keeps_log: bool = True,
) -> None:
    scenario, source = loaded
    runner = Runner(bench, scenario.limits, snapshots, scenario.recording)
    count_step = step_counter(result.name, scenario.steps)

    # Wokwi's step looks back to the last line that it has matched.
    may_forget = (
        isinstance(scenario.steps, LongSteps) and not verbs_of(scenario.steps)["wait_serial"]
    )

    def on_step_done() -> None:
        count_step()
        if may_forget and not keeps_log:
            bench.monitor.forget_old_lines()
        if bench.services.ledger.keeps_traffic:
            result.dates.append(bench.date())

    runner.on_step_done, result.dates = on_step_done, [bench.date()]
    runner.name_place = lambda at: f"{source.name}:{source.line_of(at)}: " if at else ""
    try:
        runner.boot(scenario.boot.expect)
        for index, step in enumerate(scenario.steps):
            bench.target.before_step(index + 1)
            runner.step(step, ("steps", index))
        for index, probe in enumerate(scenario.probes):
            runner.probe(probe, ("probes", index))
        runner.finish([*scenario.needs()])
    except CheckFailed as failure:
        line = source.line_of(failure.location)
        headline, *details = str(failure).split("\n")
        parts = [f"{source.name}:{line}: {headline}", source.quote(line), *details]
        parts += [
            serial_tail(bench),
            *_backtrace(bench.monitor.crashes, elf, bench.backend.project.sources),
        ]
        result.stop(failure, "\n".join([*parts, *_tasks(bench)]))
        result.has_heap_trouble = _is_about_the_heap(failure, bench)
    finally:
        result.played_back = runner.played_back
        result.device_seconds = bench.timeline.now_us / SECOND
        result.lowest_heap = bench.monitor.lowest_heap
        result.warnings = [*source.warnings, *runner.warnings, *bench.refused_connections()]
        result.warnings += [f"{_WROTE} {path}" for path in snapshots.written]
        result.log, result.traffic = bench.monitor.text_since(0), bench.services.ledger.traffic
        if bench.transcript:
            result.chronicle = chronicle_of(bench.transcript, loaded, bench)


def run_loaded(
    loaded: Loaded,
    backend: Backend,
    seed: int,
    keeps_traffic: bool = False,
    state_dir: Path | None = None,
    updates_snapshots: bool = False,
    keeps_chronicle: bool = False,
    explains_heap: bool = False,
    keeps_log: bool = True,
) -> Result:
    scenario, source = loaded
    path, started = Path(source.name), time.perf_counter()
    result = Result(scenario.name or path.stem, source.name)
    if reason := reason_to_skip(scenario, backend):
        result.status, result.message = "skipped", reason
        return result
    try:
        with backend.project.in_use():
            hardware = scenario.device.hardware(seed, path)
        if state_dir:
            clear_folder(state_dir, hardware.start_from)
            hardware = replace(hardware, state_dir=state_dir)
        with (
            backend.project.in_use(),
            Bench(backend, scenario.device, hardware, keeps_traffic, scenario.services) as bench,
        ):
            bench.transcript = Transcript() if keeps_chronicle else None
            snapshots = Snapshots(path.parent, updates_snapshots)
            _play(loaded, bench, result, snapshots, backend.elf, keeps_log or keeps_chronicle)
        if explains_heap and result.has_heap_trouble and backend.capabilities >= NEEDS:
            # Noting every allocation is slow, and a second run is the same as the first.
            result.heap_owners = watch_heap(loaded, backend, seed)
            result.message += "".join(
                f"\n{line}" for line in result.heap_owners.lines(_OWNERS_SHOWN)
            )
    except BadInput as error:
        result.stop(error, f"{source.name}:{source.line_of(('device', 'state'))}: {error}")
    except TargetUnavailable as error:
        result.stop(error, f"{backend.name}: {error}")
    except Exception as error:
        if not (place := blame(error)):
            raise
        kind = CheckFailed if isinstance(error, AssertionError) else BadInput
        result.stop(kind(place), f"{source.name}: in a plug-in, at {place}")
    result.seconds = time.perf_counter() - started
    return result


def load_variants(path: Path, project: Project | None = None) -> list[Loaded] | Result:
    """The result of a file that cannot be loaded says why."""
    try:
        with (project or current_project()).in_use():
            loaded = load(source_of(str(path), read_text(path, FILE_BYTES_MAX)))
            return variants(loaded, loaded.scenario.name or path.stem)
    except BadInput as error:
        result = Result(path.stem, str(path))
        result.stop(error, str(error))
        return result


def run_variants(
    backend: Backend, seed: int, state_dirs: Mapping[Path, Path], path: Path, **extras: Any
) -> list[Result]:
    if isinstance(loaded := load_variants(path, backend.project), Result):
        return [loaded]
    results, kept = [], state_dirs.get(path)
    for number, variant in enumerate(loaded, 1):
        folder = kept.with_name(f"{kept.name}~{number}") if kept and len(loaded) > 1 else kept
        options = {"state_dir": folder, "explains_heap": not backend.is_single, **extras}
        results.append(run_loaded(variant, backend, seed, **options))
    return results


def worst_of(results: Sequence[Result]) -> Result:
    return max(results, key=lambda result: (result.exit_code, result.status != "skipped"))


def run_file(
    backend: Backend, seed: int, path: Path, keeps_traffic: bool = False, **extras: Any
) -> Result:
    """Of a matrix, the variant that went worst."""
    return worst_of(run_variants(backend, seed, {}, path, keeps_traffic=keeps_traffic, **extras))


def _until_breakdown(results: Iterable[Result]) -> Iterator[Result]:
    """A target that keeps failing to start would cost every scenario its timeout."""
    in_a_row = 0
    for result in results:
        yield result
        if result.status != "skipped":
            in_a_row = in_a_row + 1 if result.exit_code == TargetUnavailable.exit_code else 0
        if in_a_row == _BREAKDOWNS_MAX:
            return


def run_files(
    backend: Backend,
    seed: int,
    paths: Sequence[Path],
    workers: int,
    state_dirs: Mapping[Path, Path],
    **extras: Any,
) -> Generator[Result, None, None]:
    """In the order of `paths`."""
    run = partial(run_variants, backend, seed, state_dirs, **extras)
    with closing(in_parallel(run, paths, 1 if backend.is_single else workers)) as results:
        yield from _until_breakdown(chain.from_iterable(results))


def exit_code_of(results: Sequence[Result]) -> int:
    if all(result.status == "skipped" for result in results):
        return BadInput.exit_code
    return max(result.exit_code for result in results)
