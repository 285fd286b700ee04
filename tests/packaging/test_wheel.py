"""A wheel, built without the network from a checkout that has been worked in."""

import os
import shutil
import subprocess
import sys
import zipfile
from pathlib import Path

import pytest

from nimbus_emu.targets.workshop import read_sources
from tests.support import COMMAND, ROOT

JUNK = [
    "idf_component/app/build/junk.bin",
    "idf_component/app/managed_components/junk/lfs.c",
    "idf_component/app/dependencies.lock",
    "idf_component/app/sdkconfig",
    "idf_component/app/sdkconfig.old",
    "emu/nimbus_emu/__pycache__/junk.pyc",
    "scenarios/turn/junk.yaml.orig",
    "scenarios/turn/junk.yaml~",
]


def files_in(folder):
    files = filter(Path.is_file, folder.rglob("*"))
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in files}


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    checkout, site = tmp_path_factory.mktemp("checkout"), tmp_path_factory.mktemp("site é")
    for name in ("emu", "model", "idf_component", "scenarios"):
        shutil.copytree(ROOT / name, checkout / name, ignore=shutil.ignore_patterns("build"))
    for name in ("pyproject.toml", "README.md", "LICENSE", ".gitignore"):
        shutil.copy(ROOT / name, checkout)
    for name in JUNK:
        (checkout / name).parent.mkdir(parents=True, exist_ok=True)
        (checkout / name).write_text("left behind")
    build = [sys.executable, "-m", "hatchling", "build", "-t", "wheel"]
    subprocess.run(build, cwd=checkout, check=True)
    with zipfile.ZipFile(next(checkout.glob("dist/*.whl"))) as wheel:
        wheel.extractall(site)
    return site


@pytest.fixture
def installed(site, tmp_path):
    """Runs a command from the wheel, which it must leave as it was."""
    before = files_in(site)

    def run(*arguments, **variables):
        variables |= {"PYTHONPATH": str(site), "PYTHONDONTWRITEBYTECODE": "1"}
        return subprocess.run(
            [*COMMAND, *arguments],
            cwd=tmp_path,
            env=os.environ | variables,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
        )

    yield run
    assert files_in(site) == before


def test_holds_the_firmware_and_the_suite_and_no_junk(site):
    assert [name for name, content in files_in(site).items() if content == b"left behind"] == []
    assert files_in(site / "nimbus_model/idf_component") == read_sources(ROOT / "idf_component")
    assert files_in(site / "nimbus_emu/scenarios") == files_in(ROOT / "scenarios")
    assert {path.name.partition("-")[0] for path in site.iterdir()} == {
        "nimbus_emu",
        "nimbus_model",
    }


def test_starts_a_folder_and_runs_it(installed):
    assert installed("init", "--firmware").returncode == 0
    assert installed("run", "scenarios").returncode == 0


def test_finds_its_own_suite(installed, site):
    (broken := site / "nimbus_emu/scenarios").rename(aside := site / "aside")
    try:
        assert f"{broken}: no such file" in installed("run").stdout
    finally:
        aside.rename(broken)


def test_hands_its_own_firmware_to_esp_idf(installed, site, tmp_path):
    (tmp_path / "tools").mkdir()
    (tmp_path / "tools/idf.py").write_text(
        "import os, sys; sys.exit(str({*os.listdir(sys.argv[2])}))"
    )
    idf = {"IDF_PATH": str(tmp_path), "IDF_PYTHON_ENV_PATH": ""}
    said = installed("build", "esp32s3", NIMBUS_CACHE=str(tmp_path / "cache"), **idf).stdout
    assert f"the firmware in {site}/nimbus_model/idf_component" in said
    assert "partitions.csv" in said


def test_refuses_to_update_its_own_snapshots(installed, site):
    folder = site / "nimbus_emu/scenarios/turn"
    (stored := folder / "snapshots/first-turn.json").rename(aside := site / "aside")
    try:
        result = installed("run", folder / "snapshots.yaml", "--update-snapshots")
    finally:
        aside.replace(stored)
    assert (result.returncode, "update the copy" in result.stdout) == (1, True)
