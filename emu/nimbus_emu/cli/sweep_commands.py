"""`sweep`."""

import os
import random
import re
import sys
from contextlib import closing
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

import click

from nimbus_emu.cli.options import PATH, device_options, prepare
from nimbus_emu.cli.report_options import check_report_paths
from nimbus_emu.cli.scenario_commands import strict_option
from nimbus_emu.errors import BadInput
from nimbus_emu.files import write_text
from nimbus_emu.reports.plain_text import printable
from nimbus_emu.reports.progress import with_progress
from nimbus_emu.targets.options import SWEEP_KINDS, Choice

if TYPE_CHECKING:
    from nimbus_emu.hunt.sweep import Trial


def _step_range(text: str | None) -> range:
    if text is None:
        return range(sys.maxsize)
    if not (match := re.fullmatch(r"([0-9]{1,7})(?:-([0-9]{1,7}))?", text)):
        raise BadInput(f"--steps {text}: expected a step's number, or two such as 3-5")
    return range(int(match[1]), int(match[2] or match[1]) + 1)


def _share(text: str | None) -> slice:
    match = re.fullmatch(r"([0-9]{1,6})/([0-9]{1,6})", text or "1/1")
    if not match or not 1 <= int(match[1]) <= int(match[2]):
        raise BadInput(f"--shard {text}: expected one of 1/N to N/N, such as 2/4")
    return slice(int(match[1]) - 1, None, int(match[2]))


def _sampled(trials: list["Trial"], size: int | None, seed: int) -> list["Trial"]:
    """The runs with no fault all stay."""
    faulty = [index for index, trial in enumerate(trials) if trial.point.number]
    dropped = set(random.Random(seed).sample(faulty, max(len(faulty) - size, 0)) if size else ())
    return [trial for index, trial in enumerate(trials) if index not in dropped]


def _say(text: str) -> None:
    click.echo(printable(text))


@click.command()
@click.argument("kind", type=click.Choice(SWEEP_KINDS))
@click.argument("paths", nargs=-1, type=PATH, required=True)
@device_options
@click.option("--card/--no-card", default=None, help="Overrides the scenarios' device.sd.")
@click.option("--every", is_flag=True, help="Try every occurrence, not each distinct call stack.")
@click.option("--sample", type=click.IntRange(1), metavar="N", help="Try N points, by the seed.")
@click.option("--shard", metavar="I/N", help="Try the Ith of N equal shares of the points.")
@click.option("--steps", metavar="A-B", help="Only these steps; 0 is the first boot.")
@click.option("--at", metavar="POINT", help="Replay one point; a failure shows its serial log.")
@click.option("--json", "json_file", type=PATH, metavar="FILE", help="Write every point as JSON.")
@strict_option
@click.option(
    "-n", "workers", metavar="N", type=click.IntRange(1, 256), help="Processes; default: all cores."
)
def sweep(
    kind: str,
    paths: tuple[Path, ...],
    choice: Choice,
    card: bool | None,
    sample: int | None,
    steps: str | None,
    at: str | None,
    workers: int | None,
    every: bool = False,
    shard: str | None = None,
    json_file: Path | None = None,
    strict: bool = False,
) -> None:
    """Repeat scenarios with a fault at each write, call or request, or in other orders."""
    from nimbus_emu.bench.workers import in_parallel
    from nimbus_emu.hunt.planning import check_able, subjects_of, unread_warning
    from nimbus_emu.hunt.point import Point
    from nimbus_emu.hunt.survey import survey
    from nimbus_emu.hunt.sweep import Trial, choose, run_trials
    from nimbus_emu.hunt.sweep_report import SweepReport
    from nimbus_emu.language.discovery import find_scenarios

    share, step_range, point = _share(shard), _step_range(steps), at and Point.parse(at)
    check_report_paths([json_file] if json_file else [], paths)
    files, backend = find_scenarios(paths), prepare(choice)
    check_able(kind, backend)
    workers = 1 if backend.is_single else workers or os.cpu_count() or 1
    subjects = [
        *subjects_of(
            files, backend, choice.seed, card, lambda *why: _say("skipped {}: {}".format(*why))
        )
    ]
    if point:
        surveys, planned = [], [Trial.at(subject, point) for subject in subjects]
    else:
        found = in_parallel(partial(survey, kind, step_range, every), subjects, workers)
        surveys = [*with_progress(found, len(subjects), "Scenarios to search for points")]
        planned = choose(surveys, every)
    trials = _sampled(planned, sample, choice.seed)[share]
    with closing(run_trials(trials, workers)) as verdicts:
        results = [
            *zip(
                trials,
                with_progress(verdicts, len(trials), "Runs, with and without a fault"),
                strict=True,
            )
        ]
    chosen = sum(bool(trial.point.number) for trial in planned)
    report = SweepReport(kind, choice, surveys, chosen, results)
    warnings = [unread_warning(each.subject.path, each.unread) for each in surveys if each.unread]
    for line in (*report.failure_lines(bool(at)), *(f"warning: {each}" for each in warnings)):
        _say(line)
    if json_file:
        write_text(json_file, report.as_json())
    may_try_none = (shard and chosen) or (point and not point.number and trials)
    if not report.tried and not report.failures and not may_try_none:
        raise BadInput("no fault was tried: the scenarios reach no such point")
    _say(f"{report.summary()}\nTarget {choice.name} ran {backend.firmware}.")
    sys.exit(bool(report.failures or (strict and warnings)))


COMMANDS = (sweep,)
