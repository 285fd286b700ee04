"""`--sanitize`: the shipped firmware is clean, and a planted mistake is not."""

import pytest

from nimbus_emu.language.discovery import SHIPPED
from tests.support import changed_firmware

CONSOLE = "core/app/console.cpp"
PING = '  if (verb == "PING") return print_line("PONG");'
MISTAKES = """
  static volatile int five = 5, largest = INT32_MAX;
  const auto block = [] { return static_cast<char*>(port::allocate(port::Memory::Psram, 5)); };
  if (verb == "PADDING") block()[five] = 1;
  if (verb == "ARRAY") (new char[8])[five + 3] = 1;
  if (verb == "FREED") {
    char* freed = block();
    port::release(freed);
    *freed = 1;
  }
  if (verb == "STACK") {
    char local[5];
    char* volatile start = local;
    port::sleep_ms(1);
    start[five] = 1;
  }
  if (verb == "SIGNED") largest = largest + five;
"""


def test_the_scenarios_that_parse_outside_input_pass(cli):
    """The scheduled workflow runs the whole suite."""
    folders = [SHIPPED / name for name in ("turn", "telegram", "http", "providers")]
    result = cli("run", *folders, "--sanitize")
    assert result.exit_code == 0, result.output
    assert "under ASan and UBSan" in result.output


@pytest.mark.parametrize(
    ("command", "report"),
    [
        ("PADDING", "AddressSanitizer: heap-buffer-overflow"),
        ("ARRAY", "AddressSanitizer: heap-buffer-overflow"),
        ("FREED", "AddressSanitizer: heap-use-after-free"),
        ("STACK", "AddressSanitizer: stack-buffer-overflow"),
        ("SIGNED", "runtime error: signed integer overflow"),
    ],
)
def test_a_planted_mistake_fails_with_its_report(cli, scenario, tmp_path, command, report):
    firmware = changed_firmware(tmp_path, CONSOLE, PING, PING + MISTAKES)
    # No expectation excuses a report.
    path = scenario(f"steps: [{{serial: {{send: {command}, expect: {{crash: abort}}}}}}]")
    result = cli("run", path, "--sanitize", "--firmware", firmware)
    assert result.exit_code == 1
    for part in ("a sanitizer stopped the firmware", report, "console.cpp:"):
        assert part in result.output


def test_the_model_refuses_it(cli):
    result = cli("run", "--sanitize", "--target", "model")
    assert result.exit_code == 2
    assert "the model cannot run --sanitize" in result.output
