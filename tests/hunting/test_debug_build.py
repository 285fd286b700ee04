import re
import subprocess

from tests.support import COMMAND


def debugged(scenario, planted, steps, typed, *options):
    command = [*COMMAND, "run", scenario(f"steps: [{steps}]"), "--firmware", planted.folder]
    done = subprocess.run(
        [*command, *options], input=typed, capture_output=True, text=True, timeout=600
    )
    assert "/native/src/" not in done.stdout
    return done


def test_gdb_stops_at_a_crash_with_locals_and_every_task(scenario, planted):
    typed = "frame function nimbus::Console::execute\nprint answer\ntasks\nquit\n"
    done = debugged(scenario, planted, "serial: {send: 'NULL'}", typed, "--gdb-at", "crash")
    assert planted.line("crashes") in done.stdout
    assert "$1 = 42" in done.stdout
    assert re.search(r"Task httpd:\n(#.*\n)*.*HttpServer::wait", done.stdout)
    assert (done.returncode, "store_prohibited" in done.stdout) == (1, True)


def test_time_stands_still_at_a_step(scenario, planted):
    steps = "wait: 1s, serial: {send: STATUS, expect: {matches: 'uptime=2[0-9]{3} '}}"
    typed = "break nimbus::Console::status\ncontinue\nshell sleep 2\nbacktrace 2\nquit\n"
    done = debugged(scenario, planted, steps, typed, "--gdb-at", "2")
    assert re.search(r"#1 .*Console::execute", done.stdout)
    assert done.returncode == 0, done.stdout


def test_gdb_stops_before_the_firmware_starts(scenario, planted):
    typed = "break nimbus::start_firmware\ncontinue\ncontinue\n"
    done = debugged(scenario, planted, "reboot: power", typed, "--gdb")
    assert "Breakpoint 1, nimbus::start_firmware" in done.stdout
    assert done.returncode == 0, done.stdout


def test_coverage_is_summed_over_power_cuts_and_workers(cli, scenario, planted, tmp_path):
    steps = "steps: [turn: {say: leak}, power_cut: {at_write: 1}, turn: {say: leak}, reboot: power]"
    files = [scenario(steps, f"{name}.yaml") for name in "ab"]
    report = tmp_path / "coverage"
    result = cli("run", *files, "-n2", "--firmware", planted.folder, "--coverage", report)
    assert (result.exit_code, "% of the lines" in result.output) == (0, True), result.output
    counts = {
        f"{re.search('^SF:(.*)', record, re.MULTILINE)[1]}:{line}": int(count)
        for record in (report / "lcov.info").read_text().split("end_of_record")[:-1]
        for line, count in re.findall(r"^DA:(\d+),(\d+)", record, re.MULTILINE)
    }
    assert (counts[planted.line("turn leak")], counts[planted.line("crashes")]) == (4, 0)
    assert "BRDA:" in (report / "lcov.info").read_text()
    assert "agent.cpp" in (report / "index.html").read_text()
