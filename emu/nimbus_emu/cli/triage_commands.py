"""`triage`."""

import json
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from nimbus_emu.cli.options import PATH
from nimbus_emu.errors import BadInput
from nimbus_emu.files import write_pieces
from nimbus_emu.reports.plain_text import printable

if TYPE_CHECKING:
    from nimbus_emu.console.backtrace import Elf
    from nimbus_emu.console.triage_log import Diagnosis

_EVIDENCE_MAX = 300
_SIGNS_SHOWN = 5


def _warn(text: str) -> None:
    click.echo(f"warning: {printable(text)}", err=True)


def _decode(elf: "Elf", diagnosis: "Diagnosis") -> dict[str, str]:
    from nimbus_emu.console.backtrace import CannotDecode

    if diagnosis.elf_digests and not any(map(elf.digest.startswith, diagnosis.elf_digests)):
        _warn(f"the log's ELF file SHA256 is not that of {elf.path}, so the names may be wrong")
    addresses = {address for crash in diagnosis.crashes for address in crash.backtrace}
    try:
        return elf.decode(addresses) if addresses else {}
    except CannotDecode as problem:
        _warn(f"cannot decode the backtrace: {problem}")
        return {}


def _entries(diagnosis: "Diagnosis", scenario: str) -> list[dict[str, Any]]:
    from nimbus_emu.nimbus.advice import advice_for
    from nimbus_emu.nimbus.gallery import nearest_scenarios

    return [
        {
            "kind": crash.kind,
            "task": crash.task,
            "backtrace": crash.backtrace,
            "decoded": [diagnosis.places.get(address) for address in crash.backtrace],
            "line": line,
            "evidence": crash.evidence[:_EVIDENCE_MAX],
            "scenarios": list(map(str, nearest_scenarios(crash))),
            "meaning": advice_for(crash).meaning,
            "next": advice_for(crash).command_lines(scenario),
        }
        for crash, line in diagnosis.crashes.items()
    ]


def _print_crashes(entries: list[dict[str, Any]]) -> None:
    alike: dict[tuple[str, ...], list[dict[str, Any]]] = {}
    for entry in entries:
        alike.setdefault((entry["kind"], entry["task"], *entry["backtrace"]), []).append(entry)
    for entry, *repeats in alike.values():
        task = f" in task {entry['task']}" if entry["task"] else ""
        times = f" ({len(repeats) + 1} times)" if repeats else ""
        frames = zip(entry["backtrace"], entry["decoded"], strict=True)
        lines = (
            f"{entry['kind']}{task}{times}",
            f"  line {entry['line']}: {entry['evidence']}",
            *(f"  {address} {place or ''}".rstrip() for address, place in frames),
            f"  {entry['meaning']}",
            *(f"  next: {command}" for command in entry["next"]),
            *(f"  a similar fault: nimbus-emu run {path}" for path in entry["scenarios"]),
        )
        click.echo(printable("\n".join(lines)))


def _print_signs(signs: list[dict[str, Any]]) -> None:
    click.echo("Signs of a crash that the log does not name:")
    for sign in signs[:_SIGNS_SHOWN]:
        click.echo(printable(f"  line {sign['line']}: {sign['evidence']}"))
    if len(signs) > _SIGNS_SHOWN:
        click.echo(f"  and {len(signs) - _SIGNS_SHOWN:,} more")
    click.echo("  The cause is usually printed just before, so capture more of the log.")


def _write_scenario(output: Path, diagnosis: "Diagnosis", lines: list[str]) -> None:
    from nimbus_emu.nimbus.crash_scenario import draft_scenario
    from nimbus_emu.nimbus.serial_log import without_colour

    if not diagnosis.crashes:
        _warn(f"{output} is not written, because the log names no crash to start from")
        return
    # Later crashes often follow from the first.
    crash, number = next(iter(diagnosis.crashes.items()))
    before = list(map(without_colour, lines[: number - 1]))
    places = [diagnosis.places[each] for each in crash.backtrace if each in diagnosis.places]
    text = draft_scenario(crash, before, places, str(output))
    if backup := write_pieces(output, [text], backs_up=True):
        click.echo(printable(f"The earlier {output} is now {backup}."), err=True)
    click.echo(printable(f"Wrote {output}, a scenario to start from for {crash}."), err=True)


@click.command()
@click.argument("log", type=PATH)
@click.option("--elf", "elf_file", type=PATH, metavar="FILE", help="Decode backtraces with this.")
@click.option("--json", "as_json", is_flag=True, help="Print the crashes as JSON.")
@click.option("-o", "--output", type=PATH, metavar="FILE", help="Write a scenario to start from.")
def triage(log: Path, elf_file: Path | None, as_json: bool, output: Path | None) -> None:
    """Name the cause of each crash in an ESP32 serial log or core dump; - is standard input."""
    from nimbus_emu.console.backtrace import Elf
    from nimbus_emu.console.triage_log import diagnose
    from nimbus_emu.nimbus.serial_log import own_lines, read_lines

    for given in filter(None, (log, elf_file)):
        if output and output.exists() and given.exists() and output.samefile(given):
            raise BadInput(f"{output} is an input; choose another output")
    elf = Elf(elf_file) if elf_file else None
    lines = read_lines(log)
    if not lines:
        _warn(f"{log} is empty")
    diagnosis = diagnose(own_lines(lines))
    for warning in diagnosis.warnings:
        _warn(warning)
    if elf:
        diagnosis.add_places(_decode(elf, diagnosis))
    entries = _entries(diagnosis, str(output or "SCENARIO"))
    signs = [
        {"line": number, "evidence": text[:_EVIDENCE_MAX]}
        for number, text in diagnosis.signs.items()
    ]
    if as_json:
        click.echo(json.dumps({"crashes": entries, "signs": signs}))
    else:
        _print_crashes(entries)
        if signs:
            _print_signs(signs)
        elif not entries:
            click.echo(f"No crash in {len(lines):,} line(s).")
    if output:
        _write_scenario(output, diagnosis, lines)


COMMANDS = (triage,)
