"""`--firmware`: a mistake in a copy of the C++ must show."""

import json

import pytest

from nimbus_emu.language.discovery import SHIPPED
from tests.support import changed_firmware

BOOT = "core/app/firmware.cpp"
CONSOLE = "core/app/console.cpp"
START = "  install_json_allocator();"
PING = '  if (verb == "PING") return print_line("PONG");'
MISTAKES = """
  static volatile bool forever = true;
  static int* volatile nowhere = nullptr;
  if (verb == "SPIN") while (forever) continue;
  if (verb == "STORE") *nowhere = 1;
  if (verb == "NEW") nowhere = new int[4000000];
  if (verb == "FREE") port::release(nowhere = new int), port::release(nowhere);
  if (verb == "DEEP") {
    std::function<int()> descend = [&] { return forever ? descend() + 1 : 0; };
    descend();
  }
"""


@pytest.mark.parametrize(
    "hog",
    [
        "port::allocate(port::Memory::Internal, 15000);",
        "static volatile char kept[15000]; kept[1] = kept[0];",
    ],
)
def test_keeping_15_kb_more_internal_ram_fails_the_shipped_suite(cli, tmp_path, hog):
    firmware = changed_firmware(tmp_path, BOOT, START, START + hog)
    result = cli("run", SHIPPED / "heap", "--firmware", firmware)
    assert result.exit_code == 1
    assert "FAIL  The resting heap leaves room" in result.output
    assert "low on memory" in result.output
    assert f"Target native ran the C++ firmware in {tmp_path}" in result.output


def test_dropping_a_field_from_the_turn_schema_fails_the_shipped_suite(cli, tmp_path):
    firmware = changed_firmware(tmp_path, BOOT, START, START)
    path = firmware / "data/turn_schema.json"
    schema = json.loads(path.read_text())
    del schema["properties"]["mem_query"]
    schema["required"].remove("mem_query")
    path.write_text(json.dumps(schema))
    result = cli("run", SHIPPED / "turn", "--firmware", firmware)
    assert result.exit_code == 1
    assert "it has no field `mem_query`" in result.output


def test_diff_shows_where_changed_firmware_leaves_the_model(cli, scenario, tmp_path):
    firmware = changed_firmware(tmp_path, "data/prompt.txt", "Be brief", "Be curt")
    result = cli("diff", scenario("steps: [{turn: {say: Hi}}]"), "--firmware", firmware)
    assert result.exit_code == 1
    for part in ("openai exchange 1 > body > instructions", "Be brief", "Be curt"):
        assert part in result.output


def test_real_mistakes_end_in_the_chips_panics(cli, scenario, tmp_path):
    path = scenario("""
        steps:
          - serial: {send: SPIN, expect: {crash: {kind: task_wdt, task: main_loop}}}
          - serial: {send: STORE, expect: {crash: store_prohibited}}
          - serial: {send: NEW, expect: {crash: abort, contains: operator new failed}}
          - serial: {send: FREE, expect: {crash: heap_corruption}}
          - serial: {send: DEEP, expect: {crash: {kind: stack_overflow, task: main_loop}}}
    """)
    result = cli(
        "run", path, "--firmware", changed_firmware(tmp_path, CONSOLE, PING, PING + MISTAKES)
    )
    assert result.exit_code == 0, result.output


def test_a_compile_error_exits_3_and_names_the_users_file(cli, tmp_path):
    firmware = changed_firmware(tmp_path, BOOT, START, "no_such_function();")
    result = cli("build", "native", "--firmware", firmware)
    assert result.exit_code == 3
    assert f"{firmware}/{BOOT}:" in result.output
    assert "no_such_function" in result.output


def test_the_model_refuses_firmware(cli, tmp_path):
    result = cli("run", "--firmware", tmp_path, "--target", "model")
    assert result.exit_code == 2
    assert "the model cannot run --firmware" in result.output
