import json
from dataclasses import replace
from xml.etree import ElementTree

import pytest

from nimbus_emu.bench.suite import run_file
from nimbus_emu.language.discovery import SHIPPED
from tests.support import booted


@pytest.fixture
def mixed(scenario):
    scenario("name: good\nsteps: [{turn: {say: Hi, expect: {reply: Hi}}}]", "a.yaml")
    scenario('name: "<bad> \\e[2J"\nsteps: [{turn: {say: "\\e]]>", expect: {reply: b}}}]', "b.yml")
    return scenario("requires: [cpp]\nsteps: []", "c é.yaml").parent


@pytest.mark.parametrize("workers", [1, 2])
def test_reports_count_passes_failures_and_skips(cli, mixed, workers):
    result = cli(
        "run", mixed, "-n", workers, "--json", mixed / "r.json", "--junit", mixed / "r.xml"
    )
    assert result.exit_code == 1
    assert "1 passed, 1 failed, 1 skipped" in result.output
    assert "needs cpp, which model lacks" in result.output
    assert "Target model ran the Python model" in result.output
    assert "\x1b" not in result.output
    scenarios = json.loads((mixed / "r.json").read_text())["scenarios"]
    assert [each["status"] for each in scenarios] == ["passed", "failed", "skipped"]
    cases = ElementTree.parse(mixed / "r.xml").findall(".//testcase")
    assert [case.get("name") for case in cases] == ["good", "<bad> \\x1b[2J", "c é"]
    assert [case[0].tag for case in cases] == ["system-out", "failure", "skipped"]


def test_a_run_that_tests_nothing_does_not_pass(cli, mixed, tmp_path_factory):
    for path in (mixed / "c é.yaml", mixed / "absent.yaml", tmp_path_factory.mktemp("empty")):
        assert cli("run", path).exit_code == 2


@pytest.mark.parametrize("command", ["run --target native", "diff", "mutate"])
def test_a_command_without_a_path_says_that_it_leaves_your_scenarios_out(
    cli, tmp_path, monkeypatch, command
):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("CXX", "no-such-compiler")
    arguments = command.split()
    assert "For your own" not in cli(*arguments).output
    (tmp_path / "scenarios").mkdir()
    assert "For your own, add the path `scenarios`" in cli(*arguments).output


def test_a_missing_compiler_exits_3_with_the_package_command(cli, monkeypatch):
    monkeypatch.setenv("CXX", "no-such-compiler")
    result = cli("run", "--target", "native")
    assert result.exit_code == 3
    assert "sudo apt-get install g++" in result.output
    assert "native   not usable: needs a C++17 compiler" in cli("doctor").output


def test_a_run_repeats_exactly(backend):
    path = SHIPPED / "persistence/power-cut-mid-turn.yaml"
    first, second = (replace(run_file(backend, 7, path, True), seconds=0) for _ in range(2))
    assert first.status == "passed"
    assert first == second


@pytest.mark.parametrize("state", ["saved", "saved/flash.bin"])
def test_a_scenario_starts_from_saved_state_and_leaves_it_alone(
    cli, scenario, backend, tmp_path, state
):
    with booted(backend, tmp_path / "saved", sd=False) as device:
        device(turn={"say": "Hi", "llm": {"mem_write": [{"content": "Saved earlier"}]}})
    before = (tmp_path / "saved/flash.bin").read_bytes()
    path = scenario(f"""
        device: {{sd: false, state: {state}}}
        steps: [{{turn: {{say: Saved, expect: {{prompt: {{contains: Saved earlier}}}}}}}}]
    """)
    assert cli("run", path, "--target", backend.name).exit_code == 0
    assert (tmp_path / "saved/flash.bin").read_bytes() == before


def test_a_short_dump_is_refused(cli, scenario, tmp_path):
    (tmp_path / "dump.bin").write_bytes(b"\xff" * 4096)
    result = cli("run", scenario("steps: []\ndevice:\n  state: dump.bin"))
    assert result.exit_code == 2
    assert "case.yaml:3" in result.output
    assert "has 4,096 bytes" in result.output
