"""`triage`."""

import json
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from nimbus_emu.cli.options import PATH
from nimbus_emu.reports.plain_text import printable

if TYPE_CHECKING:
    from nimbus_emu.console.backtrace import Elf
    from nimbus_emu.console.triage_log import Diagnosis

_EVIDENCE_MAX = 300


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


def _entries(diagnosis: "Diagnosis", places: dict[str, str]) -> list[dict[str, Any]]:
    from nimbus_emu.nimbus.gallery import nearest_scenarios

    return [
        {
            "kind": crash.kind,
            "task": crash.task,
            "backtrace": crash.backtrace,
            "decoded": [places.get(address) for address in crash.backtrace],
            "line": line,
            "evidence": crash.evidence[:_EVIDENCE_MAX],
            "scenarios": list(map(str, nearest_scenarios(crash))),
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
            *(f"  a similar fault: nimbus-emu run {path}" for path in entry["scenarios"]),
        )
        click.echo(printable("\n".join(lines)))


@click.command()
@click.argument("log", type=PATH)
@click.option("--elf", "elf_file", type=PATH, metavar="FILE", help="Decode backtraces with this.")
@click.option("--json", "as_json", is_flag=True, help="Print the crashes as JSON.")
def triage(log: Path, elf_file: Path | None, as_json: bool) -> None:
    """Name the cause of each crash in an ESP32 serial log of up to 64 MB; - is standard input."""
    from nimbus_emu.console.backtrace import Elf
    from nimbus_emu.console.triage_log import diagnose
    from nimbus_emu.nimbus.serial_log import own_lines, read_lines

    elf = Elf(elf_file) if elf_file else None
    lines = read_lines(log)
    if not lines:
        _warn(f"{log} is empty")
    diagnosis = diagnose(own_lines(lines))
    entries = _entries(diagnosis, _decode(elf, diagnosis) if elf else {})
    if as_json:
        click.echo(json.dumps({"crashes": entries}))
    elif entries:
        _print_crashes(entries)
    else:
        click.echo(f"No crash in {len(lines):,} line(s).")


COMMANDS = (triage,)
