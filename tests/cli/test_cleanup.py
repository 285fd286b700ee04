import os
import signal
import subprocess
import sys
import time

import psutil
import pytest

from tests.support import COMMAND


def firmware_processes(parent):
    return [
        child for child in parent.children(recursive=True) if child.name().startswith("nimbus-")
    ]


@pytest.mark.usefixtures("backends")
@pytest.mark.parametrize("workers", [1, 2])
@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM])
def test_nothing_outlives_an_interrupted_run(scenario, tmp_path, workers, number):
    paths = [scenario("steps: [{wait: 3000d}]", name) for name in ("a.yaml", "b.yaml")]
    temporary = tmp_path / "tmp"
    temporary.mkdir()
    with psutil.Popen(
        [*COMMAND, "run", "--target", "native", "-n", str(workers), *paths],
        env={**os.environ, "TMPDIR": str(temporary)},
        stderr=subprocess.PIPE,
        start_new_session=True,
    ) as process:
        while process.poll() is None and len(firmware_processes(process)) < workers:
            time.sleep(0.05)
        children = process.children(recursive=True)
        assert list(temporary.iterdir())
        # A terminal sends Ctrl-C to the whole group.
        (os.killpg if number == signal.SIGINT else os.kill)(process.pid, number)
        errors = process.communicate(timeout=60)[1]
    assert (process.returncode, errors) == (128 + number, b"")
    assert psutil.wait_procs(children, timeout=10)[1] == []
    assert list(temporary.iterdir()) == []


SWALLOWS_THE_FIRST_EXIT = """
import contextlib, signal, time
from nimbus_emu.stopping import unwind

signal.signal(signal.SIGTERM, unwind)
with contextlib.suppress(SystemExit):
    signal.raise_signal(signal.SIGTERM)
try:
    for _ in range(3000):
        time.sleep(0.01)
finally:
    signal.raise_signal(signal.SIGINT)
    print("cleaned up")
"""


def test_a_swallowed_exit_comes_again_and_spares_the_clean_up():
    command = [sys.executable, "-c", SWALLOWS_THE_FIRST_EXIT]
    ended = subprocess.run(command, capture_output=True, text=True)
    assert (ended.returncode, ended.stdout) == (128 + signal.SIGTERM, "cleaned up\n")


def test_a_finished_run_leaves_no_descriptor_or_child(cli, scenario, target):
    path = scenario(
        "steps: [{turn: {say: Hi}}, {reboot: power}, {turn: {say: Hi, expect: {reply: No}}}]"
    )
    cli("run", path, "--target", target)
    here = psutil.Process()
    before = here.num_fds(), here.children()
    assert cli("run", path, "--target", target).exit_code == 1
    assert (here.num_fds(), here.children()) == before
