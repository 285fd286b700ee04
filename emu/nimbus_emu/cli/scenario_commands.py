"""`run`, `diff` and `schema`."""

import os
import sys
import time
from collections.abc import Iterable, Sequence
from contextlib import closing
from pathlib import Path
from typing import TYPE_CHECKING

import click

from nimbus_emu.cli.against import against_option, compare_firmwares
from nimbus_emu.cli.options import PATH, device_options, option, prepare, scenarios_at
from nimbus_emu.cli.report_options import Reports, report_options, write_reports
from nimbus_emu.errors import BadInput
from nimbus_emu.reports.plain_text import is_on_github, printable
from nimbus_emu.targets.options import Choice

if TYPE_CHECKING:
    from nimbus_emu.bench.suite import Result
    from nimbus_emu.targets.base import Backend

workers_option = click.option(
    "-n", "workers", metavar="N", type=click.IntRange(1, 256), default=1, help="Processes to use."
)
verbose_option = click.option("-v", "--verbose", is_flag=True, help="Also print the serial log.")
strict_option = click.option("--strict", is_flag=True, help="Fail on warnings too.")


def show_results(
    results: Iterable["Result"],
    *backends: "Backend",
    verbose: bool = False,
    paths: Sequence[Path] = (),
    strict: bool = False,
) -> list["Result"]:
    """On the terminal, and on GitHub Actions. `paths` gives the progress bar its length."""
    from nimbus_emu.reports.github_annotations import annotations
    from nimbus_emu.reports.github_summary import append_summary
    from nimbus_emu.reports.terminal import print_results, print_summary

    started = time.perf_counter()
    shown = print_results((each.strictly() if strict else each for each in results), verbose, paths)
    ran = "\n".join(f"Target {backend.name} ran {backend.firmware}." for backend in backends)
    print_summary(shown, time.perf_counter() - started, ran)
    if is_on_github():
        for annotation in annotations(shown):
            click.echo(annotation)
        if summary := os.environ.get("GITHUB_STEP_SUMMARY"):
            append_summary(Path(summary), shown, ran)
    return shown


def _refresh_recordings(files: Sequence[Path], backend: "Backend", seed: int) -> None:
    from nimbus_emu.nimbus.replay.refresh import refresh_recording

    for file in files:
        if count := refresh_recording(file, backend, seed):
            click.echo(printable(f"rewrote {count} recorded request(s) in {file}"))


@click.command()
@click.argument("paths", nargs=-1, type=PATH)
@device_options
@report_options
@click.option("--keep-state", type=PATH, metavar="DIR", help="Keep each final state in DIR.")
@click.option("--update-snapshots", is_flag=True, help="Rewrite the snapshots that differ.")
@click.option("--update-recordings", is_flag=True, help="Rewrite recorded requests that differ.")
@strict_option
@workers_option
@verbose_option
def run(
    paths: tuple[Path, ...],
    choice: Choice,
    reports: Reports,
    keep_state: Path | None,
    update_snapshots: bool,
    update_recordings: bool,
    workers: int,
    verbose: bool,
    strict: bool = False,
) -> None:
    """Run scenarios; with no path, the shipped suite."""
    from nimbus_emu.bench.kept_state import plan_folders
    from nimbus_emu.bench.suite import exit_code_of, run_files

    files = scenarios_at(paths)
    backend = prepare(choice)
    if update_recordings:
        _refresh_recordings(files, backend, choice.seed)
    state_dirs = plan_folders(keep_state, files, backend) if keep_state else {}
    extras = {"updates_snapshots": update_snapshots, "keeps_chronicle": reports.needs_chronicle}
    extras["keeps_log"] = verbose
    with closing(run_files(backend, choice.seed, files, workers, state_dirs, **extras)) as running:
        results = show_results(running, backend, verbose=verbose, paths=files, strict=strict)
    write_reports(reports, results, backend, choice.seed)
    sys.exit(exit_code_of(results))


@click.command()
@click.argument("paths", nargs=-1, type=PATH)
@click.option("--targets", metavar="A,B", help="Default: model, and native or the --target.")
@against_option
@device_options
@report_options
@workers_option
def diff(
    paths: tuple[Path, ...],
    targets: str | None,
    choice: Choice,
    workers: int,
    reports: Reports,
    against: Path | None = None,
) -> None:
    """Run scenarios on two targets, or with --against on two firmwares, and show what differs."""
    from nimbus_emu.bench.choosing import options_for
    from nimbus_emu.bench.suite import exit_code_of
    from nimbus_emu.hunt.diff import diff_files

    if against and targets:
        raise BadInput("give --against or --targets, not both")
    if against:
        sys.exit(compare_firmwares(scenarios_at(paths), choice, against, reports, workers))
    other = "native" if choice.name == "model" else choice.name
    names = [name.strip() for name in targets.split(",")] if targets else ["model", other]
    if len(names) != 2:
        raise BadInput("--targets takes two of those that `doctor` lists, with a comma between")
    files = scenarios_at(paths)
    left, right = (prepare(options_for(choice, name)) for name in names)
    with closing(diff_files(left, right, choice.seed, files, workers)) as running:
        results = show_results(running, left, right, paths=files)
    write_reports(reports, results, right, choice.seed)
    sys.exit(exit_code_of(results))


@click.command()
@option("firmware")
@option("plugin")
def schema(firmware: Path | None, plugin: tuple[Path, ...]) -> None:
    """Print the JSON Schema of scenario files, for editors."""
    import json

    from nimbus_emu.language.document import json_schema

    with Choice(firmware=firmware, plugin=plugin).project.in_use():
        click.echo(json.dumps(json_schema(), indent=1))


COMMANDS = (run, diff, schema)
