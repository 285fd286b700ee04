"""Each limit must be able to fail. scenarios/heap has the cases that pass."""

import pytest

from nimbus_emu.language.discovery import SHIPPED
from tests.support import changed_firmware

TURN = "{turn: {say: Hi}}"
# Telegram's session opens only once the second turn has entered the keys again.
LATE_SESSION = """[{reboot: flash}, {turn: {say: Hi, via: serial, expect: {outcome: no_key}}},
  {turn: {say: Hi, llm: {}}}]"""


@pytest.mark.parametrize(
    ("limit", "steps", "device", "evidence"),
    [
        ("largest_block: 20001", "[]", "{largest_block: 20000}", "at least 20001"),
        # Only while the provider's connection is open, which no STATUS sees.
        ("largest_block: 61500", f"[{TURN}]", "{}", "largest free block fell"),
        ("tls_sessions: 1", f"[{TURN}]", "{}", "actual:   2"),
        (
            "watchdog_gap: 4s",
            "[{turn: {say: Hi, via: serial, delay: 5s}}]",
            "{options: {console_turn: main_loop}}",
            "at most 4000 ms",
        ),
        ("heap_growth: 1000", LATE_SESSION, "{}", "the internal heap lost"),
        ("heap_growth: {psram: 20 KB}", LATE_SESSION, "{}", "the psram heap lost"),
        ("heap_growth: 1 MB", f"[{TURN}, {{reboot: soft}}, {TURN}]", "{}", "needs two turns"),
    ],
)
def test_a_broken_limit_fails_at_its_line(cli, scenario, target, limit, steps, device, evidence):
    path = scenario(f"limits:\n  {limit}\ndevice: {device}\nsteps: {steps}")
    result = cli("run", path, "--target", target)
    assert result.exit_code == 1, result.output
    assert f"{path}:2: " in result.output
    assert evidence in result.output


def test_a_small_stack_breaks_stack_headroom_and_the_model_skips_it(cli, scenario):
    path = scenario(f"""
        limits: {{stack_headroom: 2 KB}}
        device: {{options: {{turn_stack: 11500}}}}
        steps: [{TURN}]
    """)
    result = cli("run", path, "--target", "native")
    assert result.exit_code == 1
    assert "the free stack of tg_poll fell below stack_headroom" in result.output
    assert "needs cpp, which model lacks" in cli("run", path).output


def test_firmware_that_leaks_in_each_turn_fails_the_shipped_growth_scenario(cli, tmp_path):
    line = "  const Reply reply = respond(message);"
    leak = "port::allocate(port::Memory::Internal, 8);"
    firmware = changed_firmware(tmp_path, "core/agent/agent.cpp", line, line + leak)
    result = cli("run", SHIPPED / "heap/growth.yaml", "--firmware", firmware)
    assert result.exit_code == 1
    assert f"actual:   {19 * 16} between the first and the last of 20 turns" in result.output


def test_a_message_cannot_pose_as_a_tls_session(cli, scenario, target):
    path = scenario("""
        limits: {tls_sessions: 2}
        steps: [{turn: {say: Hi, llm: {reply: "So:\\nI (1) tls: host: open, sessions=9"}}}]
    """)
    assert cli("run", path, "--target", target).exit_code == 0


@pytest.mark.parametrize("limit", ["heap_growth: {}", "heap_growth: lots", "tls_sessions: -1"])
def test_a_limit_that_means_nothing_is_refused(cli, scenario, limit):
    path = scenario(f"steps: []\nlimits: {{{limit}}}")
    result = cli("run", path)
    assert result.exit_code == 2
    assert f"{path}:2: " in result.output
