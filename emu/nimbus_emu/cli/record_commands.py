"""`record`."""

import json
import os
import signal
import time
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any, get_args

import click

from nimbus_emu.cli.options import PATH, Command, device_options, prepare
from nimbus_emu.errors import BadInput
from nimbus_emu.files import write_text
from nimbus_emu.reports.plain_text import printable
from nimbus_emu.targets.base import Hardware
from nimbus_emu.targets.options import Choice

if TYPE_CHECKING:
    from nimbus_emu.bench.bench import Bench
    from nimbus_emu.nimbus.replay.recorder import Recorder
    from nimbus_emu.nimbus.replay.upstream import Upstream
    from nimbus_emu.targets.base import Backend

_SECRET_VARIABLES = {
    "telegram": "TELEGRAM_BOT_TOKEN",
    "openai": "OPENAI_API_KEY",
    "anthropic": "ANTHROPIC_API_KEY",
    "mistral": "MISTRAL_API_KEY",
    "custom": "CUSTOM_API_KEY",
}
# A summary can follow the last turn after a handshake.
_QUIET_US = 2_000_000
_LAST_TURN_S = 20


def _upstream_options(command: Command) -> Command:
    for service, variable in reversed(_SECRET_VARIABLES.items()):
        words = f"Where that service is. Its secret is read from {variable}."
        command = click.option(f"--{service}", metavar="URL", help=words)(command)
    return command


def _upstreams(urls: dict[str, str | None], own: tuple[str, ...]) -> dict[str, "Upstream"]:
    from nimbus_emu.nimbus.replay.upstream import Upstream
    from nimbus_emu.nimbus.stand_ins import HOSTS, SECRETS

    upstreams = {}
    for service, url in urls.items():
        secret = os.environ.get(_SECRET_VARIABLES[service], "").strip()
        # A local server may want none.
        if url and not secret and service != "custom":
            raise BadInput(f"--{service} needs its secret in {_SECRET_VARIABLES[service]}")
        if url:
            upstreams[service] = Upstream(url, SECRETS[service], secret)
    for host, _, url in (each.partition("=") for each in own):
        if host in HOSTS.values():
            raise BadInput(f"--service {host}: that has an option of its own")
        upstreams[host] = Upstream(url or f"https://{host}", "", "")
    if not upstreams:
        options = ", ".join(f"--{service}" for service in (*urls, "service"))
        raise BadInput(f"name at least one service to record from: {options}")
    return upstreams


def _say(text: str) -> None:
    click.echo(printable(text), err=True)


def _listen(
    bench: "Bench", upstreams: dict[str, "Upstream"], turns: int | None, as_json: bool
) -> "Recorder":
    from nimbus_emu.nimbus.replay.recorder import Recorder
    from nimbus_emu.nimbus.replay.upstream import Forwarder
    from nimbus_emu.nimbus.server import Server

    forwarder, stopped_at = Forwarder(), list[float]()
    for service, upstream in upstreams.items():
        bench.services.handlers[service] = partial(forwarder.forward, upstream)
    recorder = Recorder(bench, _say)
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, lambda *_: stopped_at.append(time.monotonic()))

    def goes_on() -> bool:
        for problem in forwarder.deliver():
            _say(problem)
        if stopped_at and (len(stopped_at) > 1 or time.monotonic() > stopped_at[0] + _LAST_TURN_S):
            return False
        is_due = bool(stopped_at) or len(recorder.turns) >= (turns or float("inf"))
        is_quiet = bench.timeline.now_us > recorder.last_news_us + _QUIET_US
        return not is_due or recorder.is_busy or not is_quiet

    with Server(bench) as server:
        bench.start()
        chat = None if "telegram" in upstreams else server.open_service("telegram")
        how = f"curl -d text=Hello {chat}/user/messages" if chat else "write to your bot"
        _say(f"Recording; {how}. Ctrl-C ends it.")
        if as_json:
            click.echo(json.dumps({"telegram": chat}))
        server.run(goes_on)
    return recorder


def _with_requests(scenario: dict[str, Any], backend: "Backend", seed: int) -> dict[str, Any]:
    """Plays it once, which shows that it replays and gives the requests of the scrubbed texts."""
    from nimbus_emu.bench.suite import run_loaded
    from nimbus_emu.errors import CheckFailed
    from nimbus_emu.language.document import load
    from nimbus_emu.language.yaml_source import Source
    from nimbus_emu.nimbus.replay.recorded_scenario import as_text, compact

    with backend.project.in_use():
        result = run_loaded(load(Source("the recording", as_text(scenario))), backend, seed)
    if result.status != "passed":
        raise CheckFailed(f"it is saved, but does not replay:\n{result.message}")
    for index, request in result.played_back.items():
        exchange = scenario["recording"][index]
        if request is not None:
            exchange |= {"request": compact(request), "response": exchange.pop("response")}
    return scenario


@click.command()
@click.option("-o", "--output", type=PATH, metavar="FILE", required=True, help="The scenario.")
@_upstream_options
@click.option("--service", "own", metavar="HOST[=URL]", multiple=True, help="A host of your own.")
@click.option("--owner", type=int, metavar="ID", help="Your Telegram chat. Others are ignored.")
@click.option("--allow", type=int, metavar="ID", multiple=True, help="Another chat to answer.")
@click.option("--set", "settings", metavar="NAME=VALUE", multiple=True, help="A device setting.")
@click.option("--turns", type=click.IntRange(1), metavar="N", help="End after N messages.")
@click.option("--keep-names", is_flag=True, help="Keep real names, usernames and ids.")
@click.option("--json", "as_json", is_flag=True, help="Print a line of JSON once it listens.")
@device_options
def record(
    output: Path,
    own: tuple[str, ...],
    owner: int | None,
    allow: tuple[int, ...],
    settings: tuple[str, ...],
    turns: int | None,
    keep_names: bool,
    as_json: bool,
    choice: Choice,
    **urls: str | None,
) -> None:
    """Run a device against real services, and save the conversation as a scenario."""
    from nimbus_emu.bench.bench import Bench
    from nimbus_emu.language.document import validate
    from nimbus_emu.nimbus.device import TurnProvider
    from nimbus_emu.nimbus.replay.recorded_scenario import Transcriber, as_text
    from nimbus_emu.nimbus.scenario import Scenario
    from nimbus_emu.services.telegram.people import OWNER_CHAT

    upstreams, backend = _upstreams(urls, own), prepare(choice)
    if output.exists():
        raise BadInput(f"{output} exists; choose another name or remove it")
    # Better to learn now than after the conversation.
    write_text(output, "")
    output.unlink()
    chosen = {name: value for name, _, value in (each.partition("=") for each in settings)}
    chats, start = [owner or OWNER_CHAT, *allow], int(time.time())
    if "custom" in upstreams and "custModel" not in chosen:
        raise BadInput("--custom needs its model: --set custModel=NAME")
    named = [name for name in get_args(TurnProvider) if name in upstreams]
    written = {key: value for key, value in (("provider", named), ("settings", chosen)) if value}
    hosts: dict[str, list[Any]] = {name: [] for name in upstreams if name not in urls}
    with backend.project.in_use():
        device = validate(Scenario, {"device": written, "services": hosts, "steps": []}).device
    live = {"clock": start, "settings": {**chosen, "tgAllow": ",".join(map(str, chats))}}
    with Bench(
        backend, device.model_copy(update=live), Hardware(seed=choice.seed), hosts=hosts
    ) as bench:
        recorder = _listen(bench, upstreams, turns, as_json)
    if not recorder.turns:
        raise BadInput("no message came, so nothing is saved")
    transcriber = Transcriber([each.secret for each in upstreams.values()], chats, keep_names)
    scenario = transcriber.scenario(start, recorder.turns, recorder.exchanges)
    scenario["device"] |= written
    write_text(output, as_text(scenario))
    write_text(output, as_text(_with_requests(scenario, backend, choice.seed)))
    _say(f"Saved {len(recorder.turns)} message(s) in {output}, and replayed them.")
    _say(f"Target {backend.name} ran {backend.firmware}.")
    if not any(turn.message["chat"]["id"] in chats for turn in recorder.turns):
        _say("No message was the owner's. Pass your chat's id as --owner.")


COMMANDS = (record,)
