"""`serve` and `check-turn`."""

import json
import sys
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from nimbus_emu.cli.live_options import live_options, say
from nimbus_emu.cli.options import device_options, prepare
from nimbus_emu.errors import BadInput, CheckFailed
from nimbus_emu.files import decoded, read_bytes
from nimbus_emu.reports.plain_text import printable
from nimbus_emu.targets.base import Hardware
from nimbus_emu.targets.options import Choice

if TYPE_CHECKING:
    from nimbus_emu.nimbus.live import Wiring


def _describe_endpoints(where: dict[str, Any]) -> str:
    stand_ins = where["services"]
    lines = {
        "serial": f"{where['serial']}  or  {where['pty']}",
        "http": f"curl -H 'X-Nimbus-Token: {where['token']}' {where['http']}/api/state",
    }
    if chat := stand_ins.get("telegram"):
        lines["telegram"] = f"curl -d text=Hello {chat}/user/messages  (without -d: the replies)"
    if openai := stand_ins.get("openai"):
        lines["openai"] = f"{openai}/v1  (key {where['openai_key']})"
    lines |= {name: f"goes to {url}" for name, url in where["upstreams"].items()}
    table = "".join(f"{name:9} {text}\n" for name, text in lines.items())
    return f"{table}Target {where['target']} runs {where['firmware']}. Ctrl-C stops it."


@click.command()
@live_options
@device_options
@click.option("--json", "as_json", is_flag=True, help="Print the addresses as one line of JSON.")
def serve(choice: Choice, wiring: "Wiring", state: Path | None, as_json: bool) -> None:
    """Keep a device up for real clients, until Ctrl-C or SIGTERM."""
    from nimbus_emu.nimbus.live import live_device

    backend = prepare(choice)
    hardware = Hardware(seed=choice.seed, state_dir=state)
    # A signal is how this command is meant to end.
    with suppress(SystemExit), live_device(backend, hardware, wiring, say) as device:
        device.start(may_change_embeddings=True)
        where = {
            **device.server.open(wiring.real_services),
            "upstreams": {name: each.url for name, each in wiring.upstreams.items()},
            "target": backend.name,
            "firmware": backend.firmware,
        }
        click.echo(json.dumps(where) if as_json else printable(_describe_endpoints(where)))
        device.run()


def _describe_parse(parsed: dict[str, Any]) -> str:
    if not parsed["ok"]:
        return f"The whole turn is rejected: {parsed['error']} {parsed.get('field', '')}".rstrip()
    notes = "\n".join(f"- {note}" for note in parsed["notes"]) or "Nothing was dropped or cut."
    return f"{json.dumps(parsed['turn'], indent=2, ensure_ascii=False)}\n{notes}"


@click.command("check-turn")
@click.argument("file", type=click.Path(path_type=Path, allow_dash=True))
@device_options
@click.option("--json", "as_json", is_flag=True, help="Print the parse as JSON.")
def check_turn(file: Path, choice: Choice, as_json: bool) -> None:
    """Parse one orch_turn on the device, and say what was dropped or cut. FILE may be -."""
    from nimbus_emu.bench.bench import Bench
    from nimbus_emu.nimbus.device import Device
    from nimbus_emu.nimbus.parse_changes import unnoted_changes
    from nimbus_emu.wire.http import Request

    text = read_bytes(file, choice.project.limit("http_body"))
    # Bytes that are no text at all go to the parser as they are: that may be the point.
    try:
        text = decoded(file, text).encode()
    except BadInput as problem:
        click.echo(f"warning: {problem}. The device gets its bytes as they are.", err=True)
    backend = prepare(choice)
    with Bench(backend, Device(), Hardware(seed=choice.seed)) as bench:
        bench.start()
        response = bench.request(Request("POST", "/api/test/parse", bench.authorisation(), text))
        if not response or response.status != 200:
            answer = response.text if response else bench.monitor.text_since(-15)
            raise CheckFailed(f"the device did not parse the turn:\n{answer}")
    parsed = response.data
    if parsed["ok"]:
        parsed["notes"] += unnoted_changes(text, parsed["turn"], parsed["notes"])
    click.echo(json.dumps(parsed) if as_json else printable(_describe_parse(parsed)))
    if not as_json:
        click.echo(f"Target {backend.name} ran {backend.firmware}.")
    sys.exit(0 if parsed["ok"] else 1)


COMMANDS = (serve, check_turn)
