"""`heap`."""

import json
import sys
from dataclasses import asdict, replace
from pathlib import Path

import click

from nimbus_emu.cli.options import PATH, device_options, prepare
from nimbus_emu.errors import BadInput
from nimbus_emu.reports.plain_text import printable
from nimbus_emu.targets.options import Choice


@click.command()
@click.argument("paths", nargs=-1, type=PATH, required=True)
@device_options
@click.option("--top", type=click.IntRange(1), default=8, metavar="N", help="Sites in each list.")
@click.option("--json", "as_json", is_flag=True, help="Print every site as JSON.")
def heap(paths: tuple[Path, ...], choice: Choice, top: int, as_json: bool) -> None:
    """Show who holds each heap at its peak, what grew, and what splits it."""
    from nimbus_emu.bench.heap_watch import NEEDS, watch_heap
    from nimbus_emu.bench.suite import Result, exit_code_of, load_variants, run_loaded
    from nimbus_emu.language.discovery import find_scenarios

    files = find_scenarios(paths)
    backend = prepare(
        replace(choice, target="native") if choice.name == "model" and not choice.target else choice
    )
    if missing := NEEDS - backend.capabilities:
        raise BadInput(f"heap {backend.lack(missing)}")
    results, found = [], []
    for file in files:
        if isinstance(variants := load_variants(file, backend.project), Result):
            raise BadInput(variants.message)
        for loaded in variants:
            results.append(result := run_loaded(loaded, backend, choice.seed))
            owners = (
                watch_heap(loaded, backend, choice.seed)
                if result.status in ("passed", "failed")
                else None
            )
            head = {"name": result.name, "path": result.path, "status": result.status}
            found.append(head | (asdict(owners) if owners else {}))
            lines = [f"{result.name}: {result.status}", *result.message.splitlines()[:1]]
            if not as_json:
                click.echo(
                    printable("\n".join([*lines, *(owners.lines(top) if owners else ()), ""]))
                )
    ran = f"Target {backend.name} ran {backend.firmware}."
    click.echo(json.dumps({"version": 1, "scenarios": found}, indent=1) if as_json else ran)
    sys.exit(exit_code_of(results))


COMMANDS = (heap,)
