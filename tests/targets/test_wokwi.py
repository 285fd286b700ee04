"""The real wokwi-client against a local mock. It says nothing about Wokwi's simulator."""

import pytest

from nimbus_emu.language.discovery import SHIPPED
from nimbus_emu.targets import wokwi
from tests.targets.wokwi_mock import TOKEN, wokwi_mock


@pytest.fixture
def run(cli, backends, blank_image, monkeypatch):
    with wokwi_mock(backends["native"]) as url:
        monkeypatch.setenv("WOKWI_CLI_SERVER", url)
        monkeypatch.setenv("WOKWI_CLI_TOKEN", TOKEN)
        yield lambda *paths: cli("run", *paths, "--target", "wokwi", "--image", blank_image)


def test_turns_http_a_watchdog_reset_and_wokwis_own_format(run):
    names = (
        "turn/three-channels",
        "console/hang",
        "console/wokwi-format",
        "faults/missing-directory-safe",
    )
    result = run(*(SHIPPED / f"{name}.yaml" for name in (*names, "persistence/facts")))
    assert result.exit_code == 0, result.output
    assert "6 passed, 0 failed, 1 skipped" in result.output
    assert "needs power, which wokwi lacks" in result.output


def test_seeded_data_is_uploaded(run, scenario):
    text = (
        "{device: {sd: false, memories: 3}, boot: {expect: {log: {contains: 3 facts}}}, steps: []}"
    )
    result = run(scenario(text))
    assert (result.exit_code, "1 passed" in result.output) == (0, True), result.output


def test_a_refused_token_is_the_services_failure(run, scenario, monkeypatch):
    monkeypatch.setenv("WOKWI_CLI_TOKEN", "expired")
    result = run(scenario("steps: []"))
    assert result.exit_code == 3
    assert "the Wokwi service failed, not the firmware" in result.output
    assert "401" in result.output


def test_silence_is_named(run, scenario, monkeypatch):
    monkeypatch.setattr(wokwi, "DIAGRAM", '{"connections": []}')
    result = run(scenario("steps: []"))
    assert result.exit_code == 3
    assert "UART0 is silent" in result.output


def test_without_a_token_nothing_is_tried(cli, monkeypatch):
    monkeypatch.delenv("WOKWI_CLI_TOKEN", raising=False)
    result = cli("run", "--target", "wokwi")
    assert result.exit_code == 3
    assert "needs WOKWI_CLI_TOKEN" in result.output


def test_wait_serial_reads_forward_and_may_wait_for_a_panic(cli, scenario, target):
    steps = '[{write-serial: "HANG\\n"}, {wait-serial: Task watchdog}, {wait-serial: READY}%s]'
    passing = cli("run", scenario(f"version: 1\nsteps: {steps % ''}"), "--target", target)
    assert passing.exit_code == 0, passing.output
    assert "warning: the device crashed: task_wdt" in passing.output
    failing = cli(
        "run", scenario(f"steps: {steps % ', {wait-serial: HANGING}'}"), "--target", target
    )
    assert failing.exit_code == 1
    assert '"HANGING" did not appear' in failing.output
