"""`headroom`."""

import json
import sys
import textwrap
from collections.abc import Iterator
from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING

import click

from nimbus_emu.cli.options import PATH, device_options, prepare
from nimbus_emu.errors import BadInput, CheckFailed
from nimbus_emu.reports.plain_text import printable
from nimbus_emu.targets.options import Choice

if TYPE_CHECKING:
    from nimbus_emu.hunt.headroom import Edge, Headroom

_LABELS = {"passed": "PASS", "failed": "FAIL", "skipped": "SKIP", "error": "ERROR"}


def _describe(name: str, edge: "Edge") -> Iterator[str]:
    below = edge.below
    yield f"{name}: {edge.least}" + ("" if below else ", the least that can be set")
    if not below:
        return
    if below.floor:
        yield f"  at {below.at} the firmware's {below.floor} refuses first"
    if failed := below.allocation:
        yield (
            f"  at {below.at} an allocation fails: {failed.size} bytes, "
            f"heap {failed.heap}, task {failed.task}"
        )
    yield f"  at {below.at} this check fails:"
    yield textwrap.indent(below.check, " " * 4)


def _print(result: "Headroom") -> None:
    click.echo(f"{_LABELS[result.status]:<5} {printable(result.name)}")
    lines = [line for name, edge in result.edges.items() for line in _describe(name, edge)]
    for text in filter(None, [*lines, result.message]):
        click.echo(textwrap.indent(printable(text), " " * 6))


@click.command()
@click.argument("paths", nargs=-1, required=True, type=PATH)
@device_options
@click.option("--json", "as_json", is_flag=True, help="Print the figures as JSON.")
@click.option("--baseline", type=PATH, metavar="FILE", help="Fail if more is needed than in FILE.")
@click.option("--update-baseline", is_flag=True, help="Store the figures in the --baseline FILE.")
def headroom(
    paths: tuple[Path, ...],
    choice: Choice,
    as_json: bool,
    baseline: Path | None,
    update_baseline: bool,
) -> None:
    """Find the least heap and stack with which scenarios pass."""
    from nimbus_emu.hunt.baseline import Baseline
    from nimbus_emu.language.discovery import find_scenarios
    from nimbus_emu.nimbus.headroom import measure, resident_bytes

    if update_baseline and not baseline:
        raise BadInput("--update-baseline needs --baseline FILE")
    files = find_scenarios(paths)
    stored = Baseline(baseline, choice.name, update_baseline) if baseline else None
    backend = prepare(choice)
    resident, results = resident_bytes(backend, choice.seed), []
    for file in files:
        results.append(measure(file, backend, choice.seed))
        if not as_json:
            _print(results[-1])

    exit_code, excesses, notes = max(result.exit_code for result in results), [], []
    if resident is not None:
        notes.append(f"The firmware keeps {resident} bytes of internal RAM at rest.")
    if all(result.status == "skipped" for result in results):
        exit_code = BadInput.exit_code
        notes.append("Every scenario was skipped, so nothing was measured.")
    if stored and update_baseline:
        if not exit_code:
            stored.update(resident, results)
        notes.append(f"{baseline} was {'left as it is' if exit_code else 'updated'}.")
    elif stored and (excesses := stored.excesses(resident, results)):
        exit_code = max(exit_code, CheckFailed.exit_code)
        notes += [f"FAIL  {excess}" for excess in excesses]
    elif stored and not exit_code:
        notes.append(f"Nothing needs more than in {baseline}.")

    if as_json:
        report = {
            "target": backend.name,
            "firmware": backend.firmware,
            "resident_bytes": resident,
            "scenarios": [asdict(result) for result in results],
            "over_baseline": excesses,
        }
        click.echo(json.dumps(report, indent=2))
    else:
        notes.append(f"Target {backend.name} ran {backend.firmware}.")
        click.echo(printable("\n".join(["", *notes])))
    sys.exit(exit_code)


COMMANDS = (headroom,)
