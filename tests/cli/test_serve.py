import asyncio
import subprocess
import time

import pytest
import requests
import serial
from mcp import Client
from mcp.client.streamable_http import streamable_http_client
from mcp.shared._httpx_utils import create_mcp_http_client

from tests.support import served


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
