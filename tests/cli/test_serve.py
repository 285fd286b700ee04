import asyncio
import os
import resource
import socket
import subprocess
import time
from contextlib import ExitStack
from urllib.parse import urlsplit

import pytest
import requests
import serial
from mcp import Client
from mcp.client.streamable_http import streamable_http_client
from mcp.shared._httpx_utils import create_mcp_http_client

from nimbus_emu.wire.http import Request
from tests.support import served


def dial(url):
    return socket.create_connection(("127.0.0.1", urlsplit(url).port), timeout=30)


def api(device, path, **body):
    headers = {"X-Nimbus-Token": device["token"]}
    method = "POST" if body else "GET"
    url = device["http"] + path
    answer = requests.request(method, url, json=body or None, headers=headers, timeout=30)
    assert answer.status_code == 200, answer.text
    return answer.json()


def with_mcp(device, use):
    async def run():
        headers = {"Authorization": f"Bearer {device['token']}"}
        async with (
            create_mcp_http_client(headers=headers) as http,
            Client(streamable_http_client(f"{device['http']}/mcp", http_client=http)) as client,
        ):
            return await use(client)

    return asyncio.run(run())


def chat(device, text):
    url = f"{device['services']['telegram']}/user/messages"
    requests.post(url, json={"text": text}, timeout=30)
    for _ in range(600):
        if sent := requests.get(url, timeout=30).json()["result"]:
            return [message["text"] for message in sent]
        time.sleep(0.1)
    return []


@pytest.mark.parametrize("way", ["serial", "pty"])
def test_pyserial_reaches_the_console(target, way):
    with (
        served("--target", target) as device,
        serial.serial_for_url(device[way], timeout=30) as port,
    ):
        port.write(b"TURN echo me\r")
        assert port.read_until(b"[serial]: echo me\r\n").endswith(
            b"ORCH REPLY [serial]: echo me\r\n"
        )


def test_curl_sees_the_first_piece_long_before_the_last_and_may_leave(target):
    # The provider echoes a word every 50 ms, so this answer would take 100 s.
    form = f"sessionId=a&message=first{'+word' * 2000}"
    with served("--target", target) as device:
        token = {"Authorization": f"Bearer {device['token']}"}
        command = ["curl", "-sN", "--noproxy", "*", "--oauth2-bearer", device["token"], "-d", form]
        url = f"{device['http']}/chat/stream"
        with subprocess.Popen([*command, url], stdout=subprocess.PIPE) as curl:
            assert curl.stdout.readline() == b'data: {"text":"first"}\n'
            curl.kill()
        streamed = requests.post(
            url, {"sessionId": "a", "message": "a b"}, headers=token, timeout=60
        )
        assert (
            streamed.text == 'data: {"text":"a"}\n\ndata: {"text":" b"}\n\ndata: {"done":true}\n\n'
        )
        history = requests.get(f"{device['http']}/sessions/a/history", headers=token, timeout=30)
        assert [episode["ai_response"] for episode in history.json()["episodes"]] == ["a b"]


def test_state_outlives_the_process(cli, target, tmp_path):
    async def remember(client):
        assert "memory.write" in [tool.name for tool in (await client.list_tools()).tools]
        return await client.call_tool("memory.write", {"content": "The torch is in the drawer"})

    with served("--target", target, "--state", tmp_path) as device:
        assert not with_mcp(device, remember).is_error
        assert chat(device, "first run") == ["first run"]
        assert "another device is using this state" in cli("serve", "--state", tmp_path).output
    with served("--target", target, "--state", tmp_path) as device:
        found = with_mcp(
            device, lambda client: client.call_tool("memory.search", {"query": "torch"})
        )
        assert "in the drawer" in found.content[0].text
        assert chat(device, "second run") == ["second run"]


def test_a_folder_with_other_files_is_not_taken_for_state(cli, tmp_path):
    (tmp_path / "thesis.tex").write_text("mine")
    assert cli("serve", "--state", tmp_path).exit_code == 2
    assert [path.name for path in tmp_path.iterdir()] == ["thesis.tex"]


def few_descriptors():
    resource.setrlimit(resource.RLIMIT_NOFILE, (256, 256))


@pytest.fixture(scope="module")
def shared(tmp_path_factory):
    log = tmp_path_factory.mktemp("serve") / "stderr"
    with log.open("w") as stderr, served(stderr=stderr, preexec_fn=few_descriptors) as device:
        yield device | {"log": log}


def test_idle_connections_end_neither_it_nor_a_console_session(shared):
    count = min(3000, resource.getrlimit(resource.RLIMIT_NOFILE)[0] - 200)
    with serial.serial_for_url(shared["serial"], timeout=30) as port, ExitStack() as idle:
        for _ in range(count):
            idle.enter_context(dial(shared["http"]))
        assert api(shared, "/api/orch", sysPrompt="Be calm.") == {"ok": True}
        port.write(b"PING\r")
        assert port.read_until(b"PONG").endswith(b"PONG")


def test_a_half_closed_request_is_answered(shared):
    # The provider is asked first, so the input ends long before the answer.
    headers = {"x-nimbus-token": shared["token"]}
    request = Request("POST", "/chat", headers, b"sessionId=a&message=marmalade")
    with dial(shared["http"]) as client, client.makefile("rb") as answer:
        client.sendall(request.to_bytes())
        client.shutdown(socket.SHUT_WR)
        assert b"marmalade" in answer.read()


def test_a_refusal_cannot_drive_the_terminal(shared):
    bot = f"{shared['services']['telegram']}/bot{shared['bot_token']}"
    requests.get(f"{bot}/%1B[2Jwipe", timeout=30)
    api(shared, "/api/state")
    assert "\\x1b[2Jwipe" in shared["log"].read_text()
    assert "\x1b" not in shared["log"].read_text()


def test_the_pty_keeps_what_no_client_has_read(shared):
    with serial.serial_for_url(shared["serial"], timeout=30) as console:
        with serial.serial_for_url(shared["pty"], timeout=30) as port:
            console.write(b"TURN first, and left unread\r")
            assert port.read_until(b"]: first,").endswith(b"first,")
        console.write(b"PROMPT?\r" * 2)
        heard = console.read_until(b"PROMPT END") + console.read_until(b"PROMPT END")
    missed = heard.partition(b"]: first,")[2]
    # That is more than the kernel holds for a terminal.
    assert len(missed) > 4096
    with serial.serial_for_url(shared["pty"], timeout=30) as port:
        assert port.read(len(missed)) == missed


def test_a_restart_keeps_what_the_owner_set_and_explains_what_it_cannot_use(tmp_path):
    state, log, host = tmp_path / "state", tmp_path / "stderr", "http://127.0.0.1:9"
    chosen = {"provPrio": "custom,anthropic", "custModel": "mine", "sysPrompt": "Rhyme."}
    with log.open("w") as stderr, served("--state", state, stderr=stderr) as device:
        api(device, "/api/orch", **chosen, antKey="sk-ant-mine", clr_mistKey="1", custBase=host)
    assert f"Restart with --custom {host}" in log.read_text()
    with (
        log.open("w") as stderr,
        served("--state", state, "--set=sysPrompt=Whisper.", stderr=stderr) as device,
    ):
        orch = api(device, "/api/orch")
    assert (orch["provPrio"], orch["cust"]["model"]) == ("custom,anthropic", "mine")
    assert (orch["directive"], orch["providers"]["mistral"]["hasKey"]) == ("Whisper.", False)
    assert f"Restart with --custom {host}" in log.read_text()
    assert "the stand-in for anthropic refuses the key" in log.read_text()


def test_turns_and_embeddings_go_to_the_hosts_that_are_named(tmp_path):
    with served() as chatter, served() as embedder:
        keys = {"CUSTOM_API_KEY": chatter["keys"]["custom"]}
        keys["EMBEDDINGS_API_KEY"] = embedder["keys"]["openai"]
        arguments = (
            *("--state", tmp_path, "--custom", chatter["services"]["custom"]),
            f"--embeddings=text-embedding-3-small={embedder['services']['openai']}",
        )
        with served(*arguments, "--set=custModel=mine", env=os.environ | keys) as device:
            assert "custom" not in device["services"]
            assert device["token"] != chatter["token"]
            assert chat(device, "Hello") == ["Hello"]
            api(device, "/api/mem/vector", op="add", content="The torch is in the drawer")
        with served(*arguments, env=os.environ | keys) as device:
            config = api(device, "/api/mem/embedcfg")
            assert (config["provider"], config["dims"], config["vectors"]) == ("custom", 1536, 1)
            assert api(device, "/api/orch")["orchHost"] == "custom"


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["--set=sysPrompt"], "expected NAME=VALUE"),
        (["--custom=http://127.0.0.1:9"], "--set custModel=NAME"),
        (["--embeddings=minilm"], "needs a server"),
        (["--embeddings=http://127.0.0.1:9"], "expected MODEL or MODEL=URL"),
        (["--embeddings=minilm=http://127.0.0.1:9"], "--embeddings minilm: "),
    ],
)
def test_what_cannot_work_is_refused(cli, arguments, message):
    result = cli("serve", *arguments)
    assert (result.exit_code, message in result.output) == (2, True), result.output
