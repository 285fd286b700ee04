import json

import pytest

from tests.support import changed_firmware

STEPS = "steps: [{turn: {say: Hi, llm: {reply: Hello}, expect: {reply: Hello}}}]"
# Needs no TLS session of its own, so it is quick to search.
QUICK = "steps: [{http: {get: /api/state}}]"
START = "  install_json_allocator();"


def test_each_figure_is_the_edge_that_run_finds(cli, scenario, target):
    result = cli("headroom", scenario(STEPS), "--json", "--target", target)
    assert result.exit_code == 0, result.output
    [found] = json.loads(result.stdout)["scenarios"]
    devices = {
        "free_heap": "{free_heap: %d}",
        "free_heap_without_floors": "{free_heap: %d, options: {turn_floor: 0, recall_floor: 0}}",
    }
    if target == "native":
        devices["turn_stack"] = "{options: {turn_stack: %d}}"
        assert "stack_overflow" in found["turn_stack"]["below"]["check"]
    else:
        assert found["turn_stack"] is None
    for name, device in devices.items():
        least, below = found[name]["least"], found[name]["below"]["at"]
        assert 0 < least - below <= 16
        for size, exit_code in ((least, 0), (below, 1)):
            path = scenario(f"limits: {{heap_floor: 0}}\ndevice: {device % size}\n{STEPS}")
            assert cli("run", path, "--target", target).exit_code == exit_code, (name, size)
    assert found["free_heap"]["below"]["floor"] == "turn_floor"
    assert found["free_heap"]["below"]["allocation"] is None
    allocation = found["free_heap_without_floors"]["below"]["allocation"]
    assert allocation == {"size": 900, "heap": "internal", "task": "tg_poll"}


def test_the_text_names_the_floor_the_allocation_and_the_check(cli, scenario):
    path = scenario(STEPS)
    output = cli("headroom", path).output
    for part in (
        "turn_floor refuses first",
        "900 bytes, heap internal, task tg_poll",
        f"{path}:1:",
    ):
        assert part in output


def test_firmware_that_keeps_more_memory_fails_the_baseline(cli, scenario, tmp_path):
    command = ("headroom", scenario(QUICK), "--baseline", tmp_path / "base.json")
    assert cli(*command, "--target", "native", "--update-baseline").exit_code == 0
    assert cli(*command, "--target", "native").exit_code == 0
    hog = "port::allocate(port::Memory::Internal, 1016);"
    firmware = changed_firmware(tmp_path, "core/app/firmware.cpp", START, START + hog)
    result = cli(*command, "--firmware", firmware)
    assert result.exit_code == 1
    assert "resident_bytes is " in result.output
    assert "1024 more than the baseline's" in result.output


def test_a_scenario_that_needs_more_or_is_new_fails_the_baseline(cli, scenario, tmp_path):
    path, baseline = scenario(STEPS), ("--baseline", tmp_path / "base.json")
    assert cli("headroom", path, *baseline, "--update-baseline").exit_code == 0
    other = scenario(QUICK, "other.yaml")
    assert "is not in the baseline" in cli("headroom", other, *baseline).output
    assert cli("headroom", other, *baseline, "--update-baseline").exit_code == 0
    assert cli("headroom", path, other, *baseline).exit_code == 0
    scenario("device: {options: {turn_floor: 52100}}\n" + STEPS)
    result = cli("headroom", path, *baseline)
    assert result.exit_code == 1
    assert "100 more than the baseline's" in result.output


def test_a_failing_scenario_exits_1_and_stores_nothing(cli, scenario, tmp_path):
    path = scenario("steps: [{turn: {say: Hi, expect: {reply: Walrus}}}]")
    result = cli("headroom", path, "--baseline", tmp_path / "base.json", "--update-baseline")
    assert result.exit_code == 1
    assert "fails as it stands" in result.output
    assert "Walrus" in result.output
    assert not (tmp_path / "base.json").exists()


@pytest.mark.parametrize(
    ("text", "evidence"),
    [
        (None, "No such file"),
        ("{", "not a headroom baseline"),
        ("[]", "not a headroom baseline"),
        ('{"version": 2}', "needs a newer nimbus-emu"),
        ('{"version": 1, "targets": {}}', "has no figures for model"),
        (
            '{"version": 1, "targets": {"model": {"scenarios": {"a": {"free_heap": "1"}}}}}',
            "a: free_heap: ",
        ),
    ],
)
def test_a_bad_baseline_exits_2(cli, scenario, tmp_path, text, evidence):
    baseline = tmp_path / "base.json"
    if text:
        baseline.write_text(text)
    result = cli("headroom", scenario(QUICK), "--baseline", baseline)
    assert result.exit_code == 2
    assert evidence in result.output


def test_a_file_that_is_no_baseline_is_not_overwritten(cli, scenario):
    path = scenario(QUICK)
    assert cli("headroom", path, "--baseline", path, "--update-baseline").exit_code == 2
    assert path.read_text() == QUICK


def test_measuring_nothing_is_not_a_pass(cli, scenario):
    assert cli("headroom", scenario("requires: [cpp]\n" + QUICK)).exit_code == 2
    assert cli("headroom", scenario(QUICK), "--update-baseline").exit_code == 2
