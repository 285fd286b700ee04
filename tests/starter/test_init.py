import errno
import json
import os
import shlex
import subprocess
from pathlib import Path

import jsonschema
import pytest
import yaml

from nimbus_emu.starter import origin
from nimbus_emu.starter.contents import WORKFLOW
from nimbus_emu.targets.workshop import read_sources
from nimbus_model.sources import FIRMWARE_DIR


@pytest.fixture(autouse=True)
def in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(origin, "install_source", lambda: None)


def everything():
    return {path: path.is_file() and path.read_bytes() for path in Path().rglob("*")}


def workflow():
    return yaml.safe_load(Path(WORKFLOW).read_bytes())


def workflow_commands():
    return [step["run"] for step in workflow()["jobs"]["scenarios"]["steps"] if "run" in step]


@pytest.mark.parametrize("flags", [[], ["--firmware"]])
def test_the_advised_commands_run_the_example(cli, flags):
    said = cli("init", "Zoë's projets/été 1", *flags).output.split("Next:\n")[1].splitlines()
    cd, run = (shlex.split(line, comments=True) for line in said[:2])
    os.chdir(cd[1])
    result = cli(*run[1:])
    assert (result.exit_code, "1 passed" in result.output) == (0, True), result.output
    assert ("firmware in idf_component" in result.output) == bool(flags)


def test_the_modeline_leads_to_a_schema_that_fits_the_example(cli):
    cli("init")
    text = Path("scenarios/example.yaml").read_text()
    named = text.splitlines()[0].removeprefix("# yaml-language-server: $schema=")
    validator = jsonschema.Draft202012Validator(json.loads(Path("scenarios", named).read_bytes()))
    validator.validate(yaml.safe_load(text))
    assert not validator.is_valid(yaml.safe_load(text.replace("reboot", "rebot")))


def test_the_workflow_runs_the_example_and_writes_what_it_uploads(cli):
    cli("init")
    assert cli(*shlex.split(workflow_commands()[-1])[1:]).exit_code == 0
    assert Path(workflow()["jobs"]["scenarios"]["steps"][-1]["with"]["path"], "junit.xml").exists()


def test_firmware_is_copied_whole_and_the_workflow_uses_it(cli):
    cli("init", "--firmware")
    assert read_sources(Path("idf_component")) == read_sources(FIRMWARE_DIR)
    runs = [command for command in workflow_commands() if command.startswith("nimbus-emu")]
    assert ["--firmware idf_component" in command for command in runs] == [True, True]


def test_an_unknown_source_is_pointed_out_and_stops_the_workflow(cli):
    assert "set NIMBUS_EMU_SOURCE" in cli("init").output
    step = subprocess.run(
        ["/bin/sh", "-c", workflow_commands()[0]], env=workflow()["env"], capture_output=True
    )
    assert step.returncode
    assert b"set it at the top of this workflow" in step.stderr


def test_a_known_source_goes_into_the_workflow(cli, monkeypatch):
    source = "git+https://example.invalid/o'neil/emu@abc#subdirectory=a"
    monkeypatch.setattr(origin, "install_source", lambda: source)
    assert "NIMBUS_EMU_SOURCE" not in cli("init").output
    assert workflow()["env"] == {"NIMBUS_EMU_SOURCE": source}


@pytest.mark.parametrize(
    ("url", "is_git", "source"),
    [
        ("https://example.invalid/e.git", True, "git+https://example.invalid/e.git@abc"),
        ("ssh://git@example.invalid:22/e", True, "git+ssh://git@example.invalid:22/e@abc"),
        ("https://token@example.invalid/e", True, "git+https://example.invalid/e@abc"),
        ("https://me:key@example.invalid/e.whl", False, "https://example.invalid/e.whl"),
        ("https://example.invalid/e.whl?signature=1", False, None),
        ("http://localhost:8000/e.whl", False, None),
        ("file:///home/me/e", True, None),
        ("https://[", False, None),
    ],
)
def test_only_a_remote_source_is_used_and_without_its_secrets(url, is_git, source):
    git = {"vcs_info": {"vcs": "git", "commit_id": "abc"}} if is_git else {}
    assert origin.remote_source(json.dumps({"url": url, **git})) == source


def test_nothing_of_the_users_is_overwritten_or_brought_back(cli):
    cli("init", "--firmware")
    Path("idf_component/Kconfig").unlink()
    for path in filter(Path.is_file, everything()):
        path.write_text("mine")
    Path(".gitignore").unlink()
    Path(".gitignore").symlink_to("nowhere")
    before = everything()
    result = cli("init", "--firmware")
    assert (result.exit_code, result.output.count("kept "), everything()) == (0, 5, before)


def test_adding_the_firmware_later_says_that_the_workflow_does_not_test_it(cli):
    cli("init")
    output = cli("init", "--firmware").output
    assert "wrote  idf_component" in output
    assert f"{WORKFLOW} is unchanged" in output


@pytest.mark.parametrize("file", ["mine", "mine/.github", "mine/idf_component"])
def test_a_file_in_the_way_is_refused_before_anything_is_written(cli, file):
    Path(file).parent.mkdir(exist_ok=True)
    Path(file).touch()
    before = everything()
    result = cli("init", "mine", "--firmware")
    assert (result.exit_code, file in result.output, everything()) == (2, True, before)


def test_a_full_disk_leaves_no_half_of_a_firmware(cli, monkeypatch):
    real_open = Path.open

    def open_until_full(path, mode="r", *more, **options):
        if (path.name, mode) == ("port.hpp", "xb"):
            raise OSError(errno.ENOSPC, "No space left")
        return real_open(path, mode, *more, **options)

    monkeypatch.setattr(Path, "open", open_until_full)
    result = cli("init", "--firmware")
    assert (result.exit_code, "No space left" in result.output) == (2, True)
    assert list(Path().rglob("*.cpp")) == []
