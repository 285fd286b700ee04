"""`explore`."""

import shlex
import sys
import textwrap
import time
from contextlib import closing
from pathlib import Path
from typing import TYPE_CHECKING

import click

from nimbus_emu.cli.options import PATH, option, prepare
from nimbus_emu.errors import BadInput, CheckFailed
from nimbus_emu.files import write_text
from nimbus_emu.reports.plain_text import printable
from nimbus_emu.targets.options import Choice

if TYPE_CHECKING:
    from nimbus_emu.nimbus.explore.explorer import Explorer, Finding

_PROGRESS_EVERY = 100


def _show_progress(done: int, count: int, failed: int) -> None:
    line = f"{done}/{count} conversations, {failed} failed"
    if sys.stderr.isatty():
        click.echo(f"{line}\r", nl=False, err=True)
    elif done % _PROGRESS_EVERY == 0 and done < count:
        click.echo(line, err=True)


def _report(
    explorer: "Explorer", number: int, finding: "Finding", folder: Path, firmware: Path | None
) -> None:
    from nimbus_emu.language.scenario_yaml import as_yaml

    click.echo(
        f"{click.style('FOUND', fg='red')} {finding.kind} in conversation {number}; shrinking"
    )
    scenario, finding = explorer.minimal(number, finding)
    path = folder / f"{finding.kind}-{explorer.seed}-{number}.yaml"
    write_text(path, as_yaml({"name": f"{finding.kind} ({finding.symptom})", **scenario}))
    command = ["nimbus-emu", "diff" if explorer.left else "run", str(path)]
    command += ["--firmware", str(firmware)] if firmware else []
    command += [] if firmware or explorer.left else ["--target", "native"]
    details = f"{finding.message}\nreproduce: {shlex.join(command)}"
    click.echo(textwrap.indent(printable(details), " " * 6))


@click.command()
@click.option(
    "-c",
    "--count",
    type=click.IntRange(1, 1_000_000),
    default=200,
    metavar="N",
    help="How many conversations. Default: 200.",
)
@click.option("--seed", type=int, default=0, metavar="N", help="Chooses the conversations.")
@click.option(
    "-n", "workers", metavar="N", type=click.IntRange(1, 256), default=1, help="Processes to use."
)
@click.option(
    "-o", "folder", type=PATH, default="found", metavar="DIR", help="For findings. Default: found."
)
@option("firmware")
@click.option(
    "--model/--no-model",
    "compares",
    default=None,
    help="Compare with the model. Default: unless your firmware has other data files or routes.",
)
def explore(
    count: int, seed: int, workers: int, folder: Path, firmware: Path | None, compares: bool | None
) -> None:
    """Run random conversations on native and the model, and shrink what goes wrong."""
    from nimbus_emu.nimbus.explore.explorer import Explorer
    from nimbus_emu.nimbus.explore.own_firmware import has_left_the_model

    if folder.exists() and not folder.is_dir():
        raise BadInput(f"{folder}: not a folder")
    native = prepare(Choice("native", firmware))
    if compares is None and firmware and has_left_the_model(firmware):
        click.echo(printable(f"{firmware} has left the model behind, so nothing is compared."))
        compares = False
    model = None if compares is False else prepare(Choice("model"))
    explorer, started, failed = Explorer(model, native, seed), time.perf_counter(), 0
    distinct: list[Finding] = []
    with closing(explorer.findings(count, workers)) as findings:
        for number, finding in enumerate(findings):
            failed += finding is not None
            if finding and not any(map(finding.is_like, distinct)):
                distinct.append(finding)
                _report(explorer, number, finding, folder, firmware)
            _show_progress(number + 1, count, failed)
    seconds = time.perf_counter() - started
    click.echo(
        f"{count} conversations of seed {seed} in {seconds:.1f} s: "
        f"{failed} failed, with {len(distinct)} distinct symptom(s)"
    )
    for backend in filter(None, (model, native)):
        click.echo(printable(f"Target {backend.name} ran {backend.firmware}."))
    sys.exit(CheckFailed.exit_code if failed else 0)


COMMANDS = (explore,)
