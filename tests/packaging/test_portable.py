"""The model needs neither Linux nor a compiler."""

import os
import subprocess
import sys
from pathlib import Path

import pytest

from nimbus_emu.language.discovery import SHIPPED
from tests.support import COMMAND


@pytest.fixture
def elsewhere(tmp_path):
    paths = [str(Path(__file__).parent / "not_linux"), os.environ.get("PYTHONPATH")]
    environment = {**os.environ, "PYTHONPATH": os.pathsep.join(filter(None, paths))}

    def run(*command):
        return subprocess.run(command, env=environment, cwd=tmp_path, capture_output=True)

    assert b"ModuleNotFoundError" in run(sys.executable, "-c", "import fcntl").stderr
    return run


def test_init_and_run_need_nothing_of_linux(elsewhere):
    assert elsewhere(*COMMAND, "init").returncode == 0
    paths = ["scenarios", SHIPPED / "console", SHIPPED / "hardware", SHIPPED / "network"]
    result = elsewhere(*COMMAND, "run", *paths, "-n", "2", "--html", "r.html", "--junit", "r.xml")
    assert result.returncode == 0, result.stdout + result.stderr


def test_the_pytest_plugin_needs_nothing_of_linux(elsewhere, scenario, tmp_path):
    scenario("steps:\n  - turn: {say: Hi}\n  - reboot: power")
    scenario("def test_it(nimbus):\n    nimbus.turn(say='Hi')", "test_it.py")
    alone = ["--disable-plugin-autoload", "-p", "nimbus_emu.pytest_plugin"]
    result = elsewhere(sys.executable, "-m", "pytest", *alone, "--basetemp", tmp_path / "temp")
    assert b"2 passed" in result.stdout, result.stdout + result.stderr


@pytest.mark.parametrize(
    ("compiler", "missing"),
    [("no-such-compiler", "a C++17 compiler"), ("c++ -nostdinc", "mbedTLS, cJSON, http_parser")],
)
def test_native_says_how_to_get_what_is_missing(cli, monkeypatch, tmp_path, compiler, missing):
    monkeypatch.setenv("NIMBUS_CACHE", str(tmp_path))
    monkeypatch.setenv("CXX", compiler)
    result = cli("run", "--target", "native")
    assert result.exit_code == 3
    assert f"{missing}. On Debian or Ubuntu: sudo apt-get install g++" in result.output
