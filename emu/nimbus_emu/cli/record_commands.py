"""`record`."""

import json
import shutil
import signal
import time
from contextlib import ExitStack
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from nimbus_emu.cli.live_options import SECRET_VARIABLES, live_options, say
from nimbus_emu.cli.options import PATH, device_options, prepare
from nimbus_emu.errors import BadInput
from nimbus_emu.files import write_text
from nimbus_emu.targets.base import Hardware
from nimbus_emu.targets.options import Choice

if TYPE_CHECKING:
    from nimbus_emu.nimbus.live import LiveDevice, Wiring
    from nimbus_emu.nimbus.replay.recorder import Recorder
    from nimbus_emu.targets.base import Backend

# A summary can follow the last turn after a handshake.
_QUIET_US = 2_000_000
_LAST_TURN_S = 20


def _listen(device: "LiveDevice", has_bot: bool, turns: int | None, as_json: bool) -> "Recorder":
    from nimbus_emu.nimbus.replay.recorder import Recorder

    recorder, stopped_at = Recorder(device.bench, say), list[float]()
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, lambda *_: stopped_at.append(time.monotonic()))

    def goes_on() -> bool:
        if stopped_at and (len(stopped_at) > 1 or time.monotonic() > stopped_at[0] + _LAST_TURN_S):
            return False
        is_due = bool(stopped_at) or len(recorder.turns) >= (turns or float("inf"))
        is_quiet = device.bench.timeline.now_us > recorder.last_news_us + _QUIET_US
        return not is_due or recorder.is_busy or not is_quiet

    device.start(may_change_embeddings=False)
    where = device.server.open_http()
    chat = None if has_bot else device.server.open_service("telegram")
    how = f"curl -d text=Hello {chat}/user/messages" if chat else "write to your bot"
    say(f"The device is at {where['http']}, and its token is {where['token']}.")
    say(f"Recording; {how}. Ctrl-C ends it.")
    if as_json:
        click.echo(json.dumps({"telegram": chat, **where}))
    device.run(goes_on)
    return recorder


def _claim(path: Path) -> None:
    """Better to learn now than after the conversation that it cannot be written."""
    if path.exists():
        raise BadInput(f"{path} exists; choose another name or remove it")
    write_text(path, "")
    path.unlink()


def _start_from(copy: Path, held: dict[str, str], chosen: dict[str, str]) -> dict[str, Any]:
    """The keys of `device` that play it from `copy`, with the choices that provisioning resets."""
    keys: dict[str, Any] = {"state": copy.name}
    if order := held["provPrio"].replace(",", " ").split():
        keys["provider"] = order
    removed = {name: "" for name in held if name.endswith("Key") and not held[name]}
    return keys | {"settings": {"custModel": held["custModel"], **removed, **chosen}}


def _with_requests(
    scenario: dict[str, Any], path: Path, backend: "Backend", seed: int
) -> dict[str, Any]:
    """Plays it once, which shows that it replays and gives the requests of the scrubbed texts."""
    from nimbus_emu.bench.suite import run_loaded
    from nimbus_emu.errors import CheckFailed
    from nimbus_emu.language.document import load
    from nimbus_emu.language.yaml_source import Source
    from nimbus_emu.nimbus.replay.recorded_scenario import compact

    with backend.project.in_use():
        result = run_loaded(load(Source.read(path)), backend, seed)
    if result.status != "passed":
        raise CheckFailed(f"it is saved, but does not replay:\n{result.message}")
    for index, request in result.played_back.items():
        exchange = scenario["recording"][index]
        if request is not None:
            exchange |= {"request": compact(request), "response": exchange.pop("response")}
    return scenario


@click.command()
@click.option("-o", "--output", type=PATH, metavar="FILE", required=True, help="The scenario.")
@live_options
@click.option("--turns", type=click.IntRange(1), metavar="N", help="End after N messages.")
@click.option("--keep-names", is_flag=True, help="Keep real names, usernames and ids.")
@click.option("--json", "as_json", is_flag=True, help="Print a line of JSON once it listens.")
@device_options
def record(
    output: Path,
    wiring: "Wiring",
    state: Path | None,
    turns: int | None,
    keep_names: bool,
    as_json: bool,
    choice: Choice,
) -> None:
    """Run a device against real services, and save the conversation as a scenario."""
    from nimbus_emu.nimbus.live import live_device
    from nimbus_emu.nimbus.replay.recorded_scenario import Transcriber, as_text
    from nimbus_emu.services.telegram.people import OWNER_CHAT
    from nimbus_emu.targets.state import State

    if not wiring.real_services:
        options = ", ".join(f"--{service}" for service in (*SECRET_VARIABLES, "service"))
        raise BadInput(f"name at least one service to record from: {options}")
    backend, written = prepare(choice), wiring.device_keys
    _claim(output)
    hardware, copy = Hardware(seed=choice.seed, state_dir=state), Path(f"{output}.state")
    with live_device(backend, hardware, wiring, say) as device, ExitStack() as if_unsaved:
        held, start = device.bench.target.read_settings(), device.bench.date()
        if device.is_resumed:
            _claim(copy)
            if_unsaved.callback(shutil.rmtree, copy, ignore_errors=True)
            State(Hardware(state_dir=copy, start_from=state)).close()
            written |= _start_from(copy, held, wiring.settings)
        recorder = _listen(device, "telegram" in wiring.upstreams, turns, as_json)
        if not recorder.turns:
            raise BadInput("no message came, so nothing is saved")
        if_unsaved.pop_all()
    stored = [int(chat) for chat in held.get("tgAllow", "").replace(",", " ").split()]
    chats = stored or [wiring.owner or OWNER_CHAT, *wiring.guests]
    own_keys = [value for name, value in held.items() if name.endswith(("Key", "Token"))]
    transcriber = Transcriber([*wiring.secrets, *own_keys], chats, keep_names)
    scenario = transcriber.scenario(start, recorder.turns, recorder.exchanges)
    scenario["device"] |= written
    write_text(output, as_text(scenario))
    if device.is_resumed:
        say(f"It starts from {copy}. Neither that nor the requests that quote it are scrubbed.")
    write_text(output, as_text(_with_requests(scenario, output, backend, choice.seed)))
    say(f"Saved {len(recorder.turns)} message(s) in {output}, and replayed them.")
    say(f"Target {backend.name} ran {backend.firmware}.")
    if not any(turn.message["chat"]["id"] in chats for turn in recorder.turns):
        say("No message was the owner's. Pass your chat's id as --owner.")


COMMANDS = (record,)
