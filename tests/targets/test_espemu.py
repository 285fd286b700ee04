"""The `espemu` driver against a mock of esp-emu's documented interface."""

import shlex
import sys
from pathlib import Path

import pytest

from tests.targets.conftest import BLANK_IMAGE


@pytest.fixture
def run(cli, backends, tmp_path, monkeypatch):
    program, image = tmp_path / "esp-emu", tmp_path / "board.bin"
    mock = shlex.join([sys.executable, str(Path(__file__).with_name("espemu_mock.py"))])
    program.write_text(f'#!/bin/sh\nexec {mock} "$@"\n')
    program.chmod(0o755)
    # As the board's image, it has nothing in the card partition.
    image.write_bytes(BLANK_IMAGE[:0x10000])
    monkeypatch.setenv("NIMBUS_ESPEMU", str(program))
    monkeypatch.setenv("NIMBUS_MOCK_CHIP", str(backends["native"].elf))
    return lambda *more: cli("run", *more, "--target", "espemu", "--image", image)


def test_seeds_turns_http_and_power_cuts_that_keep_flash_and_card(run, scenario, tmp_path):
    path = scenario("""
        device: {memories: [The kettle is teal]}
        steps:
          - turn: {say: Hi, llm: {memory: Notes, mem_write: [{content: The gate is green}]}}
          - reboot: power
            expect: {log: {contains: [POWERON, 2 facts]}}
          - http: {get: /api/orch, expect: {json: {mem: Notes}}}
          - reboot: flash
          - http: {get: /api/orch, expect: {json: {providers: {openai: {hasKey: false}}}}}
    """)
    result = run(path, "--keep-state", tmp_path / "kept")
    assert (result.exit_code, "warning" in result.output) == (0, False), result.output
    assert "The gate is green" in (tmp_path / "kept/case/card/mem/vectors.jsonl").read_text()
    assert b"myssid" in (tmp_path / "kept/case/flash.bin").read_bytes()


def test_a_release_without_the_power_switch_is_the_emulators_failure(run, scenario, monkeypatch):
    monkeypatch.setenv("NIMBUS_MOCK_IS_OLD", "1")
    result = run(scenario("steps: []"))
    assert result.exit_code == 3
    assert "esp-emu itself failed, not the firmware: its answer to `en low`" in result.output


def test_a_missing_program_exits_3_and_says_where_to_get_it(cli, monkeypatch):
    monkeypatch.setenv("NIMBUS_ESPEMU", "/nowhere/esp-emu")
    result = cli("run", "--target", "espemu")
    assert (result.exit_code, "espressif/esp-emulator" in result.output) == (3, True)
