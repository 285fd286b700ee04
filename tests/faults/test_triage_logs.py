"""Logs in the shapes that bug reports have. The answers are model-labelled."""

import base64
import json
import struct
import sys
import zlib
from pathlib import Path
from typing import get_args

import pytest
import yaml

from nimbus_emu.console.triage import Crash, CrashKind
from nimbus_emu.language.values import SECOND
from nimbus_emu.nimbus.crash_scenario import draft_scenario
from nimbus_emu.nimbus.log import NimbusMonitor

LOGS = Path(__file__).with_name("logs")
ANSWERS = {
    "abort-on-a-failed-allocation": ("abort", None, "0x40375c1e 0x4037e0a9 0x40376512 0x4200b7f4"),
    "assertion-in-the-allocator": ("heap_corruption", None, "0x40376a0d 0x4037f1e9 0x40385b52"),
    "brownout-told-only-by-the-banner": ("brownout", None, ""),
    "cpu-lockup": ("reset", None, ""),
    "decoded-core-dump": ("load_prohibited", "poller", "0x4200c3d1 0x4200c58a 0x4037f2b4"),
    "esphome-previous-boot": ("load_prohibited", None, "0x4201a7c0 0x42019e55"),
    "low-power-watchdog-reset": ("reset", None, ""),
    "mbedtls-4-out-of-memory": ("tls_alloc_failed", None, ""),
    "panic-inside-a-reply": ("load_prohibited", None, "0x42001234 0x42005678"),
    "panic-without-its-first-line": ("store_prohibited", None, "0x42011a2b 0x42011c01 0x42003f6a"),
}
GURU = "Guru Meditation Error: Core  1 panic'ed (LoadProhibited). Exception was unhandled.\n"
RESTART = "ESP-ROM:esp32s3-20210327\nrst:0xc (RTC_SW_CPU_RST),boot:0x8\n"
PANIC = f"{GURU}\nBacktrace: 0x42000010:0x3fc90000 0x42000020:0x3fc90020\n\nRebooting...\n{RESTART}"
TURN_END = "I (9) agent: turn end chat=serial outcome=ok\n"


def log_of(name):
    return (LOGS / f"{name}.log").read_text()


def reply(text, length=None):
    return f"REPLY len={length or len(text.encode())}\nORCH REPLY [serial]: {text}\n"


@pytest.fixture
def report(cli):
    def run(log):
        result = cli("triage", "-", "--json", stdin=log)
        assert result.exit_code == 0, result.output
        return json.loads(result.stdout)

    return run


@pytest.fixture
def found(report):
    """The kinds, and a ? for each sign."""

    def run(log):
        result = report(log)
        return [crash["kind"] for crash in result["crashes"]] + ["?"] * len(result["signs"])

    return run


@pytest.mark.parametrize("name", ANSWERS)
def test_each_shape_is_one_named_crash(report, name):
    result = report(log_of(name))
    [crash] = result["crashes"]
    assert (crash["kind"], crash["task"], " ".join(crash["backtrace"])) == ANSWERS[name]
    assert result["signs"] == []
    assert crash["evidence"] in log_of(name).splitlines()[crash["line"] - 1]


@pytest.mark.parametrize(
    ("log", "kinds"),
    [
        ("ESP-ROM:esp32p4-eco2\nrst:0x17 (NEW_NAME),boot:0xc", []),
        ("ESP-ROM:esp32h2-2022\nrst:0x17 (NEW_NAME),boot:0xc", ["brownout"]),
        ("rst:0x7 (TG0_WDT_HPSYS),boot:0xc", ["reset"]),
        ("rst:0x15 (USB_UART_HPSYS),boot:0xc", []),
        ("rst:0x3f (NEW_NAME),boot:0xc", ["?"]),
        ("rst:0x1 (POWERON_RESET)\nflash read err, 1000\nrst:0x10 (RTCWDT_RTC_RESET)", []),
        ("rst:0x1 (POWERON_RESET)\nI (90) app: up\nrst:0x10 (RTCWDT_RTC_RESET)", ["reset"]),
        ("W (8) boot: PRO CPU has been reset by WDT.\n" * 2, ["reset"]),
        ("MEPC    : 0x42000008  RA      : 0x4200000c\nMCAUSE  : 0x30000005", ["load_prohibited"]),
        ("E (9) task_wdt: Aborting.\nabort() was called at PC 0x42000010", ["task_wdt"]),
        ("Stack smashing protect failure!\nabort() was called", ["stack_overflow"]),
        ("assert failed: multi_heap_free multi_heap_poisoning.c:259 (head)", ["heap_corruption"]),
        ("assert failed: grow my_heap.c:12 (size)", ["assert"]),
        ("E (5) esp-tls: mbedtls_ssl_setup returned -141", ["tls_alloc_failed"]),
        ("I (5) tls: connected, rssi -141\nI (6) cpu_start: ELF file SHA256: 0123abcd", []),
        ("Reset reason: 1 (not task WDT)\nRebooting...", []),
        ("Reset reason: Task watchdog", ["?"]),
        ("invalid header: 0xffffffff\n" * 3, ["?"]),
        (PANIC + "Reset reason: panic", ["load_prohibited"]),
        (PANIC + "Backtrace: 0x42000099:0x3fc90000", ["load_prohibited", "?"]),
        (PANIC + log_of("esphome-previous-boot"), ["load_prohibited"]),
        (log_of("esphome-previous-boot") * 2, ["load_prohibited"] * 2),
        (GURU + log_of("decoded-core-dump"), ["load_prohibited"]),
        (PANIC + log_of("decoded-core-dump"), ["load_prohibited"] * 2),
    ],
)
def test_kinds_and_signs(found, log, kinds):
    assert found(log) == kinds


def test_a_crash_without_a_name_is_never_no_crash(cli):
    output = cli("triage", "-", stdin="up\nBacktrace: 0x42000010:0x3fc90000\n").stdout
    assert "No crash" not in output
    assert "line 2: Backtrace" in output


@pytest.mark.parametrize(
    "line",
    [
        "--- 0x42000010: pump() at a.cpp:7",
        "WARNING Decoded 0x42000010: pump() at a.cpp:7",
        "  #0  0x42000010:0x3fc90000 in pump() at a.cpp:7",
    ],
)
def test_frames_that_the_log_decodes_are_shown(report, line):
    [crash] = report(PANIC.replace("Rebooting", f"{line}\nRebooting"))["crashes"]
    assert crash["decoded"] == ["pump() at a.cpp:7", None]


@pytest.mark.parametrize("text", ["\x1b[31mred\x1b[0m " * 30, "a\r\n" * 99, "a\r\nb\n" * 99])
def test_a_reply_with_colours_or_crs_hides_no_panic_after_it(found, text):
    assert found(reply(text) + PANIC) == ["load_prohibited"]
    assert found(reply(text + PANIC) + TURN_END) == []


def test_a_panic_that_cuts_a_reply_is_found_whatever_length_was_announced(found):
    for length in range(20, 260):
        assert found(reply("Monday" + PANIC, length)) == ["load_prohibited"], length


@pytest.mark.parametrize("length", [40, 1800])
def test_a_run_sees_a_panic_that_cuts_a_reply(length):
    monitor = NimbusMonitor()
    monitor.feed(reply("Monday" + PANIC, length).replace("\n", "\r\n").encode(), 0)
    monitor.feed(b"READY mode=1\r\n", 3 * SECOND)
    assert [crash.kind for crash in monitor.crashes] == ["load_prohibited"]
    assert monitor.boot.is_ready


@pytest.mark.parametrize("options", [(), ("-v",)])
def test_a_crash_in_the_output_of_run_counts_once(cli, scenario, found, options):
    path = scenario("steps: [{serial: {send: HANG}}, {wait: 20s}]")
    assert found(cli("run", path, "--target", "model", *options).output) == ["task_wdt"]


def core_dump():
    """An ESP32-S3's, of a task `pump` that read a null pointer three calls deep."""
    task, stack = 0x3FC9_0000, 0x3FCA_0010

    def note(kind, *words):
        return struct.pack(f"<3I8s{len(words)}I", 5, 4 * len(words), kind, b"CORE", *words)

    registers = [0] * 147
    registers[6], registers[18], registers[82:84] = task, 0x4200_0010, (0x8200_0023, stack)
    segments = [
        (4, 0, note(1, *registers) + note(677, task, 232, 28)),
        (1, task, bytes(52) + b"pump".ljust(16, b"\0")),
        (1, stack - 16, struct.pack("<4I", 0x8200_0033, stack + 32, 0, 0)),
    ]
    elf = b"\x7fELF\1\1\1" + bytes(9)
    elf += struct.pack("<2H5I6H", 4, 94, 1, 0, 52, 0, 0, 52, 32, len(segments), 40, 0, 0)
    offset = 52 + 32 * len(segments)
    for kind, address, data in segments:
        elf += struct.pack("<8I", kind, offset, address, address, len(data), len(data), 6, 0)
        offset += len(data)
    elf += b"".join(data for _, _, data in segments)
    dump = struct.pack("<5I", len(elf) + 24, 0x9_0100, 1, 0, 0) + elf
    return dump + struct.pack("<I", zlib.crc32(dump))


def printed(dump):
    lines = (base64.b64encode(dump[at : at + 48]).decode() for at in range(0, len(dump), 48))
    marked = ("==== CORE DUMP START ====", *lines, "==== CORE DUMP END ====")
    return "".join(f"10:11:12.130 -> {line}\n" for line in marked)


@pytest.mark.parametrize(
    "form",
    [
        printed,
        base64.encodebytes,
        lambda dump: dump + b"\xff" * 99,
        lambda dump: GURU + printed(dump),
    ],
    ids=["printed", "base64", "partition", "after its panic"],
)
def test_a_raw_core_dump_gives_the_task_and_its_stack(report, form):
    pytest.importorskip("esp_coredump")
    [crash] = report(form(core_dump()))["crashes"]
    assert (crash["kind"], crash["task"]) == ("load_prohibited", "pump")
    assert crash["backtrace"] == ["0x42000010", "0x42000020", "0x42000030"]


def test_a_damaged_core_dump_is_a_sign_with_its_reason(cli):
    pytest.importorskip("esp_coredump")
    for dump, reason in ((core_dump()[:-99], "missing"), (core_dump()[:-4] + bytes(4), "CRC")):
        result = cli("triage", "-", stdin=printed(dump))
        assert reason in result.stderr
        assert "Signs of a crash" in result.stdout


def test_a_core_dump_says_what_to_install(cli, monkeypatch):
    monkeypatch.setitem(sys.modules, "esp_coredump.corefile.elf", None)
    assert "pip install" in cli("triage", "-", stdin=printed(core_dump())).stderr


@pytest.mark.parametrize("kind", get_args(CrashKind))
def test_each_kinds_scenario_passes_on_sound_firmware_and_its_commands_exist(cli, scenario, kind):
    text = draft_scenario(Crash(kind), ["I (1) boot: at rest heap=63710"], [], "crash.yaml")
    result = cli("run", scenario(text), "--target", "model")
    assert "1 passed" in result.output, result.output
    commands = [line.split()[2:] for line in text.splitlines() if "nimbus-emu " in line]
    assert commands
    for words in commands:
        assert cli(*words, "--help").exit_code == 0, words


def test_the_scenario_has_the_last_boots_messages_as_text(cli, tmp_path):
    said, path = 'no: #1 {a} "\x07', tmp_path / "crash.yaml"
    log = f"TURN <- old\n{RESTART}TURN <- {said}\nassert failed: \x07\u2028device: 1\n"
    assert cli("triage", "-", "-o", path, stdin=log).exit_code == 0
    drafted = yaml.safe_load(path.read_text())
    assert drafted["steps"][0] == {"turn": {"say": said, "via": "serial"}}
    assert "device" not in drafted


def test_no_scenario_is_written_over_the_log_or_without_a_crash(cli, scenario, tmp_path):
    log = scenario(PANIC, "device.log")
    assert cli("triage", log, "-o", log).exit_code == 2
    assert "not written" in cli("triage", "-", "-o", tmp_path / "a.yaml", stdin="fine").stderr
    assert not (tmp_path / "a.yaml").exists()
