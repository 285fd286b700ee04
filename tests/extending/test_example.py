"""examples/reminders, as docs/extending/own-feature.md walks through it."""

import http.server
import json
import shutil
import subprocess
import threading

import pytest
import requests

from nimbus_emu import Response
from tests.support import COMMAND, ROOT, changed_firmware

EXAMPLE = ROOT / "examples/reminders"


def add_reminders(firmware):
    for name in ("reminders.hpp", "reminders.cpp"):
        shutil.copy(EXAMPLE / name, firmware / "core/agent")
    subprocess.run(["git", "apply", EXAMPLE / "wiring.patch"], cwd=firmware, check=True)


@pytest.fixture(scope="module")
def firmware(tmp_path_factory):
    folder = tmp_path_factory.mktemp("project")
    subprocess.run([*COMMAND, "init", "--firmware", folder], check=True)
    add_reminders(folder / "idf_component")
    return folder / "idf_component"


def test_its_scenarios_pass_and_every_tool_works_without_a_model(cli, firmware, tmp_path):
    own = ("--firmware", firmware)
    result = cli("run", EXAMPLE / "scenarios", *own, "--plugin", EXAMPLE / "plugin.py")
    assert "3 passed, 0 failed, 0 skipped" in result.output, result.output
    assert "warning" not in result.output.lower()
    for command in (
        ("sweep", "power", EXAMPLE / "scenarios/reminders.yaml", "--steps=1", "-n1"),
        ("sweep", "network", EXAMPLE / "scenarios/weather.yaml", "--steps=1", "-n1"),
        ("headroom", EXAMPLE / "scenarios/weather.yaml"),
        ("explore", "-c8", "-o", tmp_path),
    ):
        result = cli(*command, *own)
        assert result.exit_code == 0, result.output
    assert "nothing is compared" in result.output


def test_the_shipped_firmware_refuses_its_setting(cli):
    result = cli("run", EXAMPLE / "scenarios/reminders.yaml")
    assert result.exit_code == 2
    assert "remindersMax" in result.output


def test_a_probe_finds_reminders_that_a_power_cut_loses(cli, firmware, tmp_path, scenario):
    copy = shutil.copytree(firmware, tmp_path / "careless")
    source = copy / "core/agent/reminders.cpp"
    saving = "  return file_.rewrite("
    source.write_text(source.read_text().replace(saving, f"  file_.remove();\n{saving}"))
    path = scenario("""
        probes: [mcp: {tool: reminder.list}]
        steps:
          - mcp: {tool: reminder.add, args: {text: First, minutes: 90}}
          - mcp: {tool: reminder.add, args: {text: Second, minutes: 90}}
    """)
    result = cli("sweep", "power", path, "--steps=2", "-n1", "--firmware", copy)
    assert result.exit_code == 1
    assert "the answer to probe 1 is" in result.output


def test_record_saves_what_the_weather_host_answered(cli, firmware, tmp_path):
    calls = [
        {"id": "1", "type": "function", "function": {"name": "weather_now", "arguments": "{}"}}
    ]
    messages = [{"tool_calls": calls}, {"content": '{"reply":"Mild.","ask":"","memory":""}'}]

    class Upstream(http.server.BaseHTTPRequestHandler):
        def do_GET(self):
            self.wfile.write(Response.of({"celsius": 17}).to_bytes())

        def do_POST(self):
            self.rfile.read(int(self.headers["content-length"]))
            choice = {"finish_reason": "stop", "message": {"role": "assistant", **messages.pop(0)}}
            self.wfile.write(Response.of({"choices": [choice]}).to_bytes())

    path = tmp_path / "chat.yaml"
    with http.server.HTTPServer(("127.0.0.1", 0), Upstream) as upstream:
        threading.Thread(target=upstream.serve_forever, daemon=True).start()
        url = f"http://127.0.0.1:{upstream.server_port}"
        options = [f"--service=api.weather.example={url}", f"--custom={url}", "--turns=1", "--json"]
        options += ["--set=custModel=local", "--set=orchLoop=1", "--firmware", firmware]
        command = [*COMMAND, "record", "-o", path, *options]
        with subprocess.Popen(command, stdout=subprocess.PIPE) as process:
            chat = json.loads(process.stdout.readline())["telegram"]
            requests.post(f"{chat}/user/messages", data={"text": "Is it warm?"}, timeout=30)
        upstream.shutdown()
    assert process.returncode == 0
    assert "json: {celsius: 17}" in path.read_text()
    assert cli("run", path, "--firmware", firmware).exit_code == 0


def test_a_misspelt_tool_stops_the_boot(cli, scenario, tmp_path):
    copy = changed_firmware(
        tmp_path, "core/agent/device_tools.cpp", '"system.health"', '"system.helth"'
    )
    result = cli("run", scenario("steps: []"), "--firmware", copy, "-v")
    assert result.exit_code == 1
    assert "system.helth is not in data/tools.json" in result.output
