"""`sweep`."""

import os
import random
import re
import shlex
import sys
from collections.abc import Iterable
from dataclasses import asdict
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

import click

from nimbus_emu.cli.options import PATH, device_options, prepare
from nimbus_emu.errors import BadInput
from nimbus_emu.reports.plain_text import printable
from nimbus_emu.targets.options import Choice

if TYPE_CHECKING:
    from nimbus_emu.hunt.sweep import Subject, Trial, Verdict


def _subjects(
    kind: str, paths: Iterable[Path], choice: Choice, card: bool | None
) -> list["Subject"]:
    from nimbus_emu.hunt.sweep import Subject
    from nimbus_emu.language.discovery import find_scenarios
    from nimbus_emu.language.needs import reason_to_skip
    from nimbus_emu.targets.base import Capability

    files, backend = find_scenarios(tuple(paths)), prepare(choice)
    needs = {Capability.TRIPWIRE, *[Capability.CPP] * (kind == "alloc")}
    if kind == "network" and Capability.TRIPWIRE not in backend.capabilities:
        needs = {Capability.SERVICES}
    if missing := ", ".join(sorted(needs - backend.capabilities)):
        raise BadInput(f"sweep {kind} needs {missing}, which {backend.name} lacks; try native")
    subjects = []
    whole_files = (Subject(file, backend, choice.seed, card) for file in files)
    for subject in (variant for whole in whole_files for variant in whole.each_variant()):
        if reason := reason_to_skip(subject.load().scenario, backend):
            click.echo(f"skipped {subject.path}: {reason}")
        else:
            subjects.append(subject)
    return subjects


def _replay_command(kind: str, verdict: "Verdict", choice: Choice, card: bool | None) -> str:
    words = ["nimbus-emu", "sweep", kind, str(verdict.path), "--at", str(verdict.point)]
    words += ["--target", choice.name, "--seed", str(choice.seed)]
    for name, value in asdict(choice).items():
        if value and name not in ("target", "seed"):
            for each in value if isinstance(value, tuple) else [value]:
                words += [f"--{name}"] if each is True else [f"--{name}", str(each)]
    return shlex.join(words if card is None else [*words, "--card" if card else "--no-card"])


def _trials(kind: str, subjects: list["Subject"], steps: range, workers: int) -> list["Trial"]:
    from nimbus_emu.bench.workers import in_parallel
    from nimbus_emu.hunt.sweep import plan

    planned = in_parallel(partial(plan, kind, steps), subjects, workers)
    return [trial for trials in planned for trial in trials]


def _run(trials: list["Trial"], seed: int, sample: int | None, workers: int) -> list["Verdict"]:
    from nimbus_emu.bench.workers import in_parallel
    from nimbus_emu.hunt.sweep import Trial

    if sample and sample < len(trials):
        chosen = sorted(random.Random(seed).sample(range(len(trials)), sample))
        trials = [trials[index] for index in chosen]
    running = in_parallel(Trial.run, trials, workers)
    with click.progressbar(
        running, len(trials), show_pos=True, file=sys.stderr, hidden=not sys.stderr.isatty()
    ) as progress:
        return list(progress)


def _step_range(text: str | None) -> range:
    if text is None:
        return range(sys.maxsize)
    if not (match := re.fullmatch(r"([0-9]{1,7})(?:-([0-9]{1,7}))?", text)):
        raise BadInput(f"--steps {text}: expected a step's number, or two such as 3-5")
    return range(int(match[1]), int(match[2] or match[1]) + 1)


@click.command()
@click.argument("kind", type=click.Choice(["power", "alloc", "network"]))
@click.argument("paths", nargs=-1, type=PATH, required=True)
@device_options
@click.option("--card/--no-card", default=None, help="Overrides the scenarios' device.sd.")
@click.option("--sample", type=click.IntRange(1), metavar="N", help="Try N points, by the seed.")
@click.option("--steps", metavar="A-B", help="Only these steps; 0 is the first boot.")
@click.option("--at", metavar="POINT", help="Replay one point; a failure shows its serial log.")
@click.option("-n", "workers", type=click.IntRange(1, 256), help="Processes; default: all cores.")
def sweep(
    kind: str,
    paths: tuple[Path, ...],
    choice: Choice,
    card: bool | None,
    sample: int | None,
    steps: str | None,
    at: str | None,
    workers: int | None,
) -> None:
    """Repeat scenarios with a fault at every write, allocation or request."""
    from nimbus_emu.hunt.attempt import Point
    from nimbus_emu.hunt.sweep import Trial

    subjects = _subjects(kind, paths, choice, card)
    is_single = any(subject.backend.is_single for subject in subjects)
    workers = 1 if is_single else workers or os.cpu_count() or 1
    if at:
        trials = [Trial.at(subject, Point.parse(at)) for subject in subjects]
    else:
        trials = _trials(kind, subjects, _step_range(steps), workers)
    verdicts = _run(trials, choice.seed, sample, workers)
    failed = [verdict for verdict in verdicts if verdict.problems]
    for verdict in failed:
        lines = [f"FAILED {verdict.path} at {verdict.point} ({verdict.victim})"]
        lines += [f"  {line}" for problem in verdict.problems for line in problem.splitlines()]
        lines += [verdict.log] if at else [f"  {_replay_command(kind, verdict, choice, card)}"]
        click.echo(printable("\n".join(lines)))
    reached = [verdict for verdict in verdicts if verdict.victim]
    if not reached and not failed:
        raise BadInput("no fault was tried: the scenarios reach no such point")
    in_tls = sum(verdict.point.counter.endswith(".tls") for verdict in reached)
    click.echo(
        f"{len(reached):,} of {len(trials):,} points tried"
        + (f" ({in_tls:,} in mbedTLS)" if in_tls else "")
        + f", {len(verdicts) - len(reached):,} not reached, {len(failed):,} failed"
    )
    click.echo(f"Target {choice.name} ran {subjects[0].backend.firmware}.")
    sys.exit(bool(failed))


COMMANDS = (sweep,)
