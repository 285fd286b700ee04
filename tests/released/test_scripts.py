import importlib
import subprocess
import sys
from pathlib import Path

import pytest

HERE = Path(__file__).parent


def test_a_script_of_the_first_release_runs_with_warnings(scenario):
    path = scenario("steps: [turn: {say: Hi, expect: {outcome: ok}}]")
    run = subprocess.run([sys.executable, HERE / "script.py", path], capture_output=True, text=True)
    assert (run.returncode, run.stdout) == (0, "passed\n"), run.stderr
    assert "DeprecationWarning: nimbus_emu.runner.suite has moved to" in run.stderr


def test_an_old_module_still_runs_as_a_program(tmp_path, monkeypatch):
    monkeypatch.setenv("NIMBUS_MINILM", str(tmp_path))
    command = [sys.executable, "-m", "nimbus_emu.standins.minilm"]
    assert str(tmp_path) in subprocess.run(command, capture_output=True, text=True).stderr


@pytest.mark.filterwarnings("ignore::DeprecationWarning")
def test_every_public_name_of_the_first_release_can_be_imported():
    missing = []
    for module, *names in map(str.split, (HERE / "names.txt").read_text().splitlines()):
        found = importlib.import_module(f"nimbus_emu.{module}")
        missing += [f"{module}.{name}" for name in names if not hasattr(found, name)]
    assert missing == []
