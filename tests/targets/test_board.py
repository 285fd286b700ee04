"""`board` against `serve --target native`, through its terminal."""

import os

import pytest
import requests

from nimbus_emu.language.discovery import SHIPPED
from nimbus_emu.nimbus import board_console
from nimbus_emu.targets import board
from tests.support import served


@pytest.fixture
def device(backends):
    with served("--target", "native") as device:
        yield device


def ask(device, method, path, **details):
    headers = {"X-Nimbus-Token": device["token"]}
    return requests.request(
        method, device["http"] + path, headers=headers, timeout=60, **details
    ).json()


def test_without_the_flag_it_runs_serial_scenarios_and_changes_nothing(cli, device):
    ask(device, "POST", "/api/orch", json={"sysPrompt": "The owner's own"})
    names = (
        "console/commands",
        "console/wokwi-format",
        "console/set-and-wipe",
        "http/bad-requests",
        "memory/capacity",
    )
    result = cli("run", *(SHIPPED / f"{name}.yaml" for name in names), "--port", device["pty"])
    assert result.exit_code == 0, result.output
    assert "2 passed, 0 failed, 3 skipped" in result.output
    assert "lacks without --reprovision" in result.output
    assert ask(device, "GET", "/api/orch")["directive"] == "The owner's own"


def test_reads_go_to_the_url(cli, scenario, device):
    path = scenario("steps: [{http: {get: /api/state, expect: {json: {mode: 1}}}}]")
    assert "without --url" in cli("run", path, "--port", device["pty"]).output
    result = cli("run", path, "--port", device["pty"], "--url", device["http"])
    assert result.exit_code == 0, result.output


@pytest.mark.parametrize("has_url", [True, False])
def test_with_the_flag_each_scenario_gets_an_empty_device_and_the_stand_ins(
    cli, scenario, device, has_url
):
    text = """
        steps:
          - http: {get: /api/mem/stats, expect: {json: {vectors: 0}}}
          - turn: {say: Hi, llm: {reply: Yo, mem_write: [{content: A fact}]}, expect: {reply: Yo}}
          - reboot: soft
          - http: {get: /api/mem/stats, expect: {json: {vectors: 1}}}
    """
    paths = [scenario(text, name) for name in ("first.yaml", "second.yaml")]
    url = ["--url", device["http"]] if has_url else []
    report = paths[0].with_suffix(".html")
    result = cli("run", *paths, "--port", device["pty"], "--reprovision", *url, "--html", report)
    assert result.exit_code == 0, result.output
    assert report.read_text(encoding="utf-8").count("Free heap <small>") == 2


class DevKit:
    """Its serial port. RTS without DTR resets it, and it hears nothing while it boots."""

    def __init__(self, deaf_for_lines):
        self.__dict__.update(dtr=True, rts=True, resets=0, deaf_for=deaf_for_lines, output=b"")

    def __setattr__(self, name, value):
        self.__dict__[name] = value
        self.__dict__["resets"] += name in ("dtr", "rts") and self.rts and not self.dtr

    def write(self, data):
        self.deaf_for -= 1
        answers = {b"PING": b"PONG\n", b"REBOOT": b"REBOOTING\nrst:0xc (SW)\nREADY mode=1\n"}
        answers[b"STATUS"] = b"STATUS heap=63000 minheap=62000\n"
        self.output += answers[data.strip()] if self.deaf_for < 0 else b""

    def read(self, size):
        data, self.output = self.output, b""
        return data

    def close(self):
        pass

    reset_input_buffer = close


def test_opening_the_port_resets_nothing_and_a_lost_ping_is_repeated(cli, scenario, monkeypatch):
    kit = DevKit(deaf_for_lines=2)
    monkeypatch.setattr(board.serial, "serial_for_url", lambda *_, **__: kit)
    monkeypatch.setattr(board_console, "_PING_PAUSE_S", 0.01)
    result = cli("run", scenario("steps: []"), "--port", "kit")
    assert result.exit_code == 0, result.output
    assert (kit.resets, kit.dtr, kit.rts) == (0, False, False)


def test_a_missing_or_silent_port_exits_3(cli, scenario, tmp_path, monkeypatch):
    path = scenario("steps: []")
    missing = cli("run", path, "--port", tmp_path / "ttyUSB9")
    assert (missing.exit_code, "cannot open" in missing.output) == (3, True)
    monkeypatch.setattr(board_console, "_FIRST_ANSWER_S", 0.1)
    ends = os.openpty()
    silent = cli("run", path, "--port", os.ttyname(ends[1]))
    for end in ends:
        os.close(end)
    assert (silent.exit_code, "It is silent" in silent.output) == (3, True)
