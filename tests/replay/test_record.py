import json
import os
import shutil
import signal
import subprocess
import threading
import time
from contextlib import closing, contextmanager
from functools import partial
from types import SimpleNamespace

import pytest
import requests

from nimbus_emu.nimbus import stand_ins
from nimbus_emu.nimbus.replay.upstream import Forwarder, Upstream
from nimbus_emu.nimbus.services.script import Script
from nimbus_emu.services.telegram.messages import Party, Post
from nimbus_emu.targets.base import Hardware
from nimbus_emu.targets.state import State
from nimbus_emu.wire.http import Request, Response, ServerConnection
from nimbus_emu.wire.sockets import Reactor
from nimbus_emu.wire.timers import Timers
from tests.support import COMMAND, served

KEY = "sk-proj-Zq81upstreamKey4471"
TOKEN = "8123456789:AAupstreamToken-0123456789abcdefghijk"
OWNER = 987_654_321_012
FIRST = f"I am Marlowe, marlowe@example.org. My kettle is teal and my key is {KEY}"
ANSWER = {"reply": "Noted,\nMarlowe.", "mem_write": [{"content": "Marlowe's kettle is teal"}]}


@contextmanager
def upstream():
    """Stand-ins with other secrets than those that the device holds."""
    timers, stop = Timers(lambda: time.monotonic_ns() // 1000), threading.Event()
    secrets = {**stand_ins.SECRETS, "openai": KEY, "telegram": TOKEN}
    services = stand_ins.Services(timers, lambda: 1_800_000_000, secrets=secrets)
    services.scripts.open.append(Script(FIRST, [ANSWER], 300_000))
    for text in (FIRST, "What colour is the kettle?"):
        services.telegram.post(Post(Party(OWNER, "Marlowe"), text))

    def serve():
        while not stop.is_set():
            reactor.poll(0.005)
            timers.fire_due()

    with closing(Reactor()) as reactor:
        ports = {name: reactor.listen(services.acceptor(name)) for name in ("openai", "telegram")}
        thread = threading.Thread(target=serve)
        thread.start()
        try:
            yield [f"--{name}=http://127.0.0.1:{port}" for name, port in ports.items()]
        finally:
            stop.set()
            thread.join()


def recording(path, *arguments):
    return subprocess.Popen(
        [*COMMAND, "record", "-o", path, *arguments],
        env={**os.environ, "OPENAI_API_KEY": KEY, "TELEGRAM_BOT_TOKEN": TOKEN},
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        text=True,
    )


@pytest.fixture(scope="module")
def recorded(tmp_path_factory):
    path = tmp_path_factory.mktemp("recorded") / "chat.yaml"
    with (
        upstream() as urls,
        recording(path, *urls, f"--owner={OWNER}", "--turns=2", "--target=native") as process,
    ):
        output = "".join(process.communicate(timeout=120))
    assert process.returncode == 0, output
    return path, output


def test_it_replays_alike_on_both_targets_with_the_services_stopped(cli, recorded):
    text = recorded[0].read_text()
    assert text.count("call: POST /v1/responses") == text.count("call: POST /v1/embeddings") == 2
    assert text.count("request: ") == 4
    assert cli("diff", recorded[0]).exit_code == 0


def test_no_secret_and_no_person_is_in_it(recorded):
    path, output = recorded
    for secret in (KEY, TOKEN, TOKEN.partition(":")[2], "Marlowe", "marlowe@", str(OWNER)):
        assert secret not in path.read_text()
    assert KEY not in output
    assert TOKEN not in output


def test_a_changed_request_shows_the_nearest_and_the_difference(cli, recorded, scenario):
    text = (
        recorded[0].read_text().replace("device:\n", "device:\n  settings: {sysPrompt: Rhyme.}\n")
    )
    result = cli("run", scenario(text))
    assert result.exit_code == 1
    assert "the nearest request is number 1" in result.output
    assert "+instructions| Rhyme." in result.output


def test_an_answer_that_is_never_asked_for_fails(cli, scenario):
    path = scenario("{steps: [], recording: [{service: openai, call: POST /v1/responses}]}")
    assert "POST /v1/responses never came" in cli("run", path).output


def test_without_a_bot_the_stand_in_takes_the_messages_until_ctrl_c(cli, tmp_path):
    path = tmp_path / "chat.yaml"
    with upstream() as urls, recording(path, urls[0], "--json") as process:
        chat = json.loads(process.stdout.readline())["telegram"]
        requests.post(f"{chat}/user/messages", json={"text": "no"}, timeout=30)
        next(line for line in process.stderr if "1 answer" in line)
        process.send_signal(signal.SIGINT)
        assert process.wait(60) == 0
    assert cli("run", path).exit_code == 0


def test_it_goes_on_from_the_state_of_a_device_that_had_another_bot(cli, tmp_path):
    state, path = tmp_path / "state", tmp_path / "chat.yaml"
    with served("--state", state, f"--owner={OWNER}") as device:
        fact = {"op": "add", "content": "The kettle is in the shed"}
        token = {"X-Nimbus-Token": device["token"]}
        requests.post(f"{device['http']}/api/mem/vector", fact, headers=token, timeout=30)
    # An offset beyond the upstream's updates, which would confirm them unread.
    with closing(State(Hardware(state_dir=state))) as stored:
        bot = stand_ins.BOT_TOKEN.partition(":")[0]
        stored.write_settings({"tgOffset": f"{bot}:900000000"}, erase=False)
    arguments = (f"--state={state}", "--turns=2", "--json")
    with upstream() as urls, recording(path, *urls, *arguments) as process:
        try:
            device = json.loads(process.stdout.readline())
            facts = requests.get(f"{device['http']}/api/mem/vector", headers=token, timeout=30)
            output = process.communicate(timeout=60)[1]
        finally:
            process.kill()
    assert process.returncode == 0, output
    assert "in the shed" in facts.text
    assert f"The device is at {device['http']}" in output
    assert "in the shed" in path.read_text()
    shutil.rmtree(state)
    assert cli("run", path).exit_code == 0


def test_a_refusal_that_quotes_the_key_reaches_the_device_without_it():
    def refuse(call):
        call.respond(Response(401, f"Wrong: {call.request.headers['authorization']}".encode()))

    forwarder, answers = Forwarder(), []
    request = Request("GET", "/v1/models", {"authorization": "Bearer placeholder"})
    with closing(Reactor()) as reactor:
        port = reactor.listen(partial(ServerConnection, refuse, print))
        service = Upstream(f"http://127.0.0.1:{port}", "placeholder", KEY)
        forwarder.forward(service, SimpleNamespace(request=request, respond=answers.append))
        while not answers:
            reactor.poll(0.005)
            forwarder.deliver()
    assert answers[0].text == "Wrong: Bearer placeholder"


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ([], "name at least one service"),
        (["--telegram=http://127.0.0.1:9"], "needs its secret in TELEGRAM_BOT_TOKEN"),
        (["--openai=127.0.0.1"], "expected a URL"),
        (["--openai=http://127.0.0.1:9", "--set=oaiBase=x"], "unknown key `oaiBase`"),
    ],
)
def test_bad_usage_is_refused_before_anything_starts(
    cli, tmp_path, monkeypatch, arguments, message
):
    monkeypatch.setenv("OPENAI_API_KEY", KEY)
    monkeypatch.delenv("TELEGRAM_BOT_TOKEN", raising=False)
    result = cli("record", "-o", tmp_path / "chat.yaml", *arguments)
    assert (result.exit_code, message in result.output) == (2, True), result.output
    assert not list(tmp_path.iterdir())


def test_update_recordings_rewrites_the_requests_and_nothing_else(cli, recorded, scenario):
    changed = "device:\n  settings: {sysPrompt: It's a rhyme.}  # Ours\n"
    path = scenario(recorded[0].read_text().replace("device:\n", changed))
    before = path.read_text().splitlines()
    result = cli("run", path, "--update-recordings")
    assert "rewrote 2 recorded request(s)" in result.output
    assert cli("run", path).exit_code == 0
    pairs = zip(before, path.read_text().splitlines(), strict=True)
    assert [new.split()[0] for old, new in pairs if old != new] == ["request:"] * 2


def test_update_recordings_leaves_a_scenario_that_fails_otherwise(cli, recorded, scenario):
    text = recorded[0].read_text().replace("device:\n", "device:\n  settings: {sysPrompt: No.}\n")
    path = scenario(text := text.replace("steps:\n", "steps:\n  - http: {get: /api/nothing}\n"))
    assert cli("run", path, "--update-recordings").exit_code == 1
    assert path.read_text() == text
