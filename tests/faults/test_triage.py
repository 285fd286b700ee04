import csv
import json
import re
from pathlib import Path

import pytest

from nimbus_emu.console.triage import Triage
from nimbus_emu.nimbus import gallery, serial_log
from nimbus_emu.targets.native_build import build_native
from nimbus_model.sources import FIRMWARE_DIR
from tests.support import CORPUS, booted, needs_corpus

WATCHDOG = """\
E (9100) task_wdt: Task watchdog got triggered. The following tasks did not reset it in time:
E (9100) task_wdt:  - pump task (CPU 1)
E (9100) task_wdt: CPU 0: IDLE0
"""
ABORT = """\
abort() was called at PC 0x42000010 on core 0

Backtrace:0x4200ABCD:0x3fc900000x42000020:0x3fc90020
Rebooting...
"""
PANIC = f"{WATCHDOG}E (9100) task_wdt: Aborting.\n{ABORT}"
GURU = "Guru Meditation Error: Core  0 panic'ed ({}). Exception was unhandled.\n"


def banner(reason):
    return f"ESP-ROM:esp32s3-20210327\nrst:0x3 ({reason}),boot:0x8 (SPI_FAST_FLASH_BOOT)\n"


RESTART = banner("RTC_SW_CPU_RST")
SAVED_AS = {
    "plain": str.encode,
    "crlf": lambda log: log.replace("\n", "\r\n").encode(),
    "doubled cr": lambda log: log.replace("\n", "\r\r\n").encode(),
    "cr": lambda log: log.replace("\n", "\r").encode(),
    "utf-16": lambda log: log.encode("utf-16"),
    "utf-16 without a mark": lambda log: log.encode("utf-16-be"),
    "junk like a mark": lambda log: b"\xff\xfe\0\x80\xc3" + log.encode(),
    "timestamps": lambda log: re.sub("(?m)^", "10:11:12.130 -> ", log).encode(),
    "colour": lambda log: re.sub("(?m)^(.+)$", "\x1b[0;31m\\1\x1b[0m", log).encode(),
}


@pytest.fixture
def triage(cli):
    def run(log, *options):
        result = cli("triage", "-", "--json", *options, stdin=log)
        assert result.exit_code == 0, result.output
        return json.loads(result.stdout)["crashes"]

    return run


@pytest.mark.parametrize("form", SAVED_AS)
def test_the_root_cause_is_named_however_the_log_was_saved(triage, form):
    [crash] = triage(SAVED_AS[form](PANIC + RESTART))
    assert (crash["kind"], crash["task"], crash["line"]) == ("task_wdt", "pump task", 1)
    assert crash["backtrace"] == ["0x4200abcd", "0x42000020"]


@pytest.mark.parametrize(
    ("log", "kinds"),
    [
        ("", []),
        (banner("POWERON") + banner("RTCWDT_RTC_RESET") + "I (30) app: up\n", []),
        (banner("POWERON") + banner("RTCWDT_RTC_RESET") * 3, ["boot_loop"]),
        (f"REBOOTING\n{RESTART}" * 5, []),
        (banner("DEEPSLEEP_RESET") * 5, []),
        ("I (5) gyro: x=-32512\n", []),
        ("E (5) esp-tls: mbedtls_ssl_setup returned -0x7F00\n" * 3, ["tls_alloc_failed"]),
        ("CORRUPT HEAP: Bad tail\nassert failed: free\n" + ABORT, ["heap_corruption"]),
        (WATCHDOG + GURU.format("LoadProhibited"), ["task_wdt", "load_prohibited"]),
        (ABORT + GURU.format("IllegalInstruction"), ["abort", "exception"]),
        (banner("TG1WDT_SYS_RST"), ["reset"]),
        (banner("BROWNOUT_RST"), ["brownout"]),
        (banner("TG0WDT_SYS_RST") * 9, ["boot_loop"]),
        (("invalid header: 0xffffffff\n" + banner("RTC_SW_SYS_RST")) * 3, ["boot_loop"]),
        ((ABORT + RESTART) * 3, ["abort"] * 3 + ["boot_loop"]),
        (("I (3600000) app: fine\n" + ABORT + RESTART) * 3, ["abort"] * 3),
    ],
)
def test_kinds(triage, log, kinds):
    assert [crash["kind"] for crash in triage(log)] == kinds


def test_a_risc_v_panic_has_its_task_and_program_counter(triage):
    details = 'Detected in task "main" at 0x42000004\nMEPC    : 0x42000008  RA      : 0x4200000c\n'
    [crash] = triage(GURU.format("Stack protection fault") + details)
    assert (crash["kind"], crash["task"]) == ("stack_overflow", "main")
    assert crash["backtrace"] == ["0x42000008", "0x4200000c"]


@pytest.mark.parametrize("form", SAVED_AS)
def test_a_quoted_panic_is_no_crash_but_the_next_real_one_is(triage, form):
    reply = f"Ça dit:\n{PANIC}{GURU.format('LoadProhibited')}".strip()
    log = (
        "TURN <- What is a Guru Meditation Error?\n"
        f"REPLY len={len(reply.encode())}\nORCH REPLY [serial]: {reply}\nCORRUPT HEAP: Bad head\n"
    )
    assert [crash["kind"] for crash in triage(SAVED_AS[form](log))] == ["heap_corruption"]


def test_a_real_log_is_quiet_until_the_device_hangs_and_its_backtrace_decodes(triage, backends):
    with booted(backends["native"]) as device:
        device(turn={"say": "Quote it", "via": "serial", "llm": {"reply": PANIC}})
        device(reboot="soft")
        assert triage(device.log) == []
        device(serial={"send": "HANG", "expect": {"crash": "task_wdt"}})
        [crash] = triage(device.log, "--elf", build_native(FIRMWARE_DIR))
    assert (crash["kind"], crash["task"]) == ("task_wdt", "main_loop")
    assert any("console.cpp:" in place for place in filter(None, crash["decoded"]))


def test_it_says_why_it_cannot_decode(cli, monkeypatch, tmp_path):
    log, elf = PANIC + "ELF file SHA256: 0123456789abcdef\n", build_native(FIRMWARE_DIR)
    result = cli("triage", "-", "--elf", elf, stdin=log)
    assert "none of the addresses" in result.stderr
    assert "SHA256 is not that of" in result.stderr
    monkeypatch.setenv("PATH", str(tmp_path))
    result = cli("triage", "-", "--elf", elf, stdin=log)
    assert result.exit_code == 0
    assert "found no addr2line" in result.stderr
    assert "task_wdt in task pump task" in result.stdout


def test_it_points_only_to_scenarios_that_exist(triage, monkeypatch, tmp_path):
    assert Path(triage(PANIC)[0]["scenarios"][0]).name == "console-turn-unsafe.yaml"
    monkeypatch.setattr(gallery, "SHIPPED", tmp_path)
    assert triage(PANIC)[0]["scenarios"] == []


def test_a_failed_run_names_the_functions_of_its_crash(cli, scenario):
    path = scenario("steps: [{serial: {send: HANG}}, {wait: 20s}]")
    output = cli("run", path, "--target", "native").output
    assert "backtrace of the last crash, task_wdt" in output
    assert re.search(r"Console::execute at \S*idf_component/core/app/console.cpp:", output)
    assert "/include/c++/" not in output


def test_bad_input_exits_2(cli, monkeypatch, tmp_path):
    monkeypatch.setattr(serial_log, "LOG_BYTES_MAX", 10)
    for arguments, stdin, problem in (
        ([tmp_path / "absent"], None, "No such file"),
        (["-"], "x" * 11, "limit of 10 bytes"),
        (["-"], b"\x1f\x8b\x08\0", "unpack it"),
        (["-", "--elf", __file__], "", "not an ELF file"),
    ):
        result = cli("triage", *arguments, stdin=stdin)
        assert result.exit_code == 2
        assert problem in result.stderr


@needs_corpus
def test_real_logs(triage):
    with (CORPUS / "crash-logs/index.tsv").open() as index:
        rows = list(csv.DictReader(index, delimiter="\t"))
    assert rows
    for row in rows:
        [crash] = triage((CORPUS / "crash-logs" / row["file"]).read_bytes())
        found = crash["kind"], crash["task"] or "", next(iter(crash["backtrace"]), "")
        assert found == (row["kind"], row["task"], row["first_backtrace_pc"]), row["file"]


def test_the_watchdogs_backtrace_is_that_of_the_core_which_ran_the_starved_task():
    triage = Triage()
    for line in (
        "E (9) task_wdt: Task watchdog got triggered. The following tasks did not reset it:",
        "E (9) task_wdt:  - main_loop (CPU 0/1)",
        "E (9) task_wdt: CPU 0: IDLE0",
        "E (9) task_wdt: CPU 1: main_loop",
        "E (9) task_wdt: Print CPU 0 (current core) backtrace",
        "Backtrace: 0x42000001:0x3fc90000",
        "E (9) task_wdt: Print CPU 1 backtrace",
        "Backtrace: 0x42000002:0x3fc90000",
    ):
        triage.feed(line)
    assert [crash.backtrace for crash in triage.crashes] == [["0x42000002"]]
