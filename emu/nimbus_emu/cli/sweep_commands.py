"""`sweep`."""

import os
import shlex
import sys
from collections.abc import Iterable
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

import click

from nimbus_emu.cli.options import PATH, device_options
from nimbus_emu.errors import BadInput
from nimbus_emu.reports.plain_text import printable
from nimbus_emu.targets.choice import Choice, prepare

if TYPE_CHECKING:
    from nimbus_emu.faults.sweep import Subject, Verdict


def _subjects(
    kind: str, paths: Iterable[Path], choice: Choice, card: bool | None
) -> list["Subject"]:
    from nimbus_emu.faults.sweep import Subject
    from nimbus_emu.scenario.discovery import find_scenarios
    from nimbus_emu.scenario.needs import reason_to_skip
    from nimbus_emu.targets.base import Capability

    files, backend = find_scenarios(tuple(paths)), prepare(choice)
    needs = {Capability.TRIPWIRE, *[Capability.CPP] * (kind == "alloc")}
    if missing := ", ".join(sorted(needs - backend.capabilities)):
        raise BadInput(f"sweep {kind} needs {missing}, which {backend.name} lacks; try native")
    subjects = []
    for subject in (Subject(file, backend, choice.seed, card) for file in files):
        if reason := reason_to_skip(subject.load().scenario, backend):
            click.echo(f"skipped {subject.path}: {reason}")
        else:
            subjects.append(subject)
    return subjects


def _replay_command(kind: str, verdict: "Verdict", choice: Choice, card: bool | None) -> str:
    words = ["nimbus-emu", "sweep", kind, str(verdict.path), "--at", str(verdict.point)]
    words += ["--target", choice.name, "--seed", str(choice.seed)]
    words += ["--firmware", str(choice.firmware)] if choice.firmware else []
    words += ["--tunnel"] if choice.tunnel else []
    return shlex.join(words if card is None else [*words, "--card" if card else "--no-card"])


def _sweep(
    kind: str, subjects: list["Subject"], seed: int, sample: int | None, workers: int | None
) -> tuple[list["Verdict"], int]:
    """Also returns how many points there are."""
    import multiprocessing
    import random

    from nimbus_emu.faults.sweep import Trial, plan
    from nimbus_emu.runner.suite import prepare_worker

    with multiprocessing.Pool(workers or os.cpu_count(), prepare_worker) as pool:
        trials = [each for some in pool.imap(partial(plan, kind), subjects) for each in some]
        possible = len(trials)
        if sample and sample < possible:
            chosen = sorted(random.Random(seed).sample(range(possible), sample))
            trials = [trials[index] for index in chosen]
        running = pool.imap(Trial.run, trials)
        with click.progressbar(
            running, len(trials), show_pos=True, file=sys.stderr, hidden=not sys.stderr.isatty()
        ) as progress:
            verdicts = list(progress)
        # A worker that is still starting can miss the signal that would end it otherwise.
        pool.close()
        pool.join()
    return verdicts, possible


@click.command()
@click.argument("kind", type=click.Choice(["power", "alloc", "network"]))
@click.argument("paths", nargs=-1, type=PATH, required=True)
@device_options
@click.option("--card/--no-card", default=None, help="Overrides the scenarios' device.sd.")
@click.option("--sample", type=click.IntRange(1), metavar="N", help="Try N points, by the seed.")
@click.option("--at", metavar="POINT", help="Replay one point; a failure shows its serial log.")
@click.option("-n", "workers", type=click.IntRange(1, 256), help="Processes; default: all cores.")
def sweep(
    kind: str,
    paths: tuple[Path, ...],
    choice: Choice,
    card: bool | None,
    sample: int | None,
    at: str | None,
    workers: int | None,
) -> None:
    """Repeat scenarios with a fault at every write, allocation or request."""
    from nimbus_emu.faults.attempt import Point
    from nimbus_emu.faults.sweep import Trial

    subjects = _subjects(kind, paths, choice, card)
    if at:
        verdicts = [Trial.at(subject, Point.parse(at)).run() for subject in subjects]
        possible = len(verdicts)
    else:
        verdicts, possible = _sweep(kind, subjects, choice.seed, sample, workers)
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
        f"{len(reached):,} of {possible:,} points tried"
        + (f" ({in_tls:,} in mbedTLS)" if in_tls else "")
        + f", {len(verdicts) - len(reached):,} not reached, {len(failed):,} failed"
    )
    click.echo(f"Target {choice.name} ran {subjects[0].backend.firmware}.")
    sys.exit(bool(failed))


COMMANDS = (sweep,)
