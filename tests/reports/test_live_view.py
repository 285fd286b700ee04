import os
import pty
import re
import subprocess
import sys
from contextlib import suppress

import pyte
import pytest

from nimbus_emu.bench.progress import listening
from nimbus_emu.bench.suite import run_file
from tests.support import COMMAND

COLUMNS = 200


def on_a_terminal(*arguments):
    ours, theirs = pty.openpty()
    environment = {**os.environ, "TERM": "xterm", "COLUMNS": str(COLUMNS)}
    output = b""
    with subprocess.Popen([*COMMAND, *map(str, arguments)], stdout=theirs, env=environment):
        os.close(theirs)
        # Linux ends a terminal's output with an error.
        with suppress(OSError):
            while chunk := os.read(ours, 65536):
                output += chunk
    os.close(ours)
    return output.decode()


def untimed(lines):
    return re.sub(r"[0-9.]+ s\b", "", "\n".join(map(str.rstrip, lines))).strip()


@pytest.mark.parametrize("workers", [1, 2])
def test_the_view_shows_progress_and_leaves_the_plain_output(cli, scenario, tmp_path, workers):
    scenario('name: "[red]:smile: \\e[2J"\nsteps: [{repeat: {times: 7, steps: [{wait: 1s}]}}]')
    scenario("steps: [{turn: {say: Hi, expect: {reply: '[/b]'}}}]", "z.yaml")
    output = on_a_terminal("run", tmp_path, "-n", workers)
    assert "1/2" in output
    assert "1 passed, 0 failed" in output
    assert ("step 1/7" in output) == (workers == 1)
    assert "\x1b[2J" not in output
    screen = pyte.Screen(COLUMNS, 60)
    pyte.Stream(screen).feed(output)
    assert untimed(screen.display) == untimed(cli("run", tmp_path).output.splitlines())
    assert not screen.cursor.hidden


def test_progress_counts_the_rounds_of_a_repeat(backends, scenario):
    path = scenario("""
        steps:
          - turn: {say: Hi, delay: 5s, during: [{at: 1s, serial: {send: PING}}]}
          - repeat: {times: 2, steps: [{wait: 1s}, {wait: 2s}]}
    """)
    heard = []
    with listening(lambda *progress: heard.append(progress)):
        assert run_file(backends["model"], 0, path).status == "passed"
    assert heard == [("case", done, 5) for done in range(6)]


def test_the_command_line_loads_without_the_report_libraries():
    code = "import sys, nimbus_emu.cli.main; print({'rich', 'jinja2'} & sys.modules.keys())"
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "set()\n"
