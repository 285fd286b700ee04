import pytest

from tests.support import booted

REMEMBER = """
    steps:
      - turn: {say: Hi, llm: {mem_write: [{content: FACT}]}}
"""


def contents(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def test_a_rerun_starts_fresh_and_a_failure_is_kept_too(cli, scenario, target, tmp_path):
    arguments = ("--target", target, "--keep-state", tmp_path / "kept")
    assert cli("run", scenario(REMEMBER.replace("FACT", "Alpha")), *arguments).exit_code == 0
    (tmp_path / "kept/notes.txt").write_text("mine")
    failing = REMEMBER.replace("FACT", "Beta") + "      - turn: {say: a, expect: {reply: b}}"
    assert cli("run", scenario(failing), *arguments).exit_code == 1
    facts = (tmp_path / "kept/case/card/mem/vectors.jsonl").read_text()
    assert "Beta" in facts
    assert "Alpha" not in facts
    assert (tmp_path / "kept/notes.txt").read_text() == "mine"


def test_every_scenario_gets_its_own_folder(cli, scenario, tmp_path):
    (tmp_path / "a").mkdir()
    paths = [scenario("steps: []", name) for name in ("a.yaml", "a.yml", "a/b.yaml", "...yaml")]
    assert cli("run", *paths, "-n", 2, "--keep-state", tmp_path / "kept").exit_code == 0
    names = {path.parent.name for path in tmp_path.glob("kept/*/state.json")}
    assert names == {"a", "a-2", "a-b", "scenario"}


def test_keeping_does_not_change_how_a_saved_state_is_provisioned(cli, scenario, backend, tmp_path):
    with booted(backend, tmp_path / "saved"):
        pass
    path = scenario("""
        device: {state: saved, allow: [Ada]}
        steps: [{turn: {say: Hi, from: Ada, expect: {reply: Hi}}}]
    """)
    result = cli("run", path, "--target", backend.name, "--keep-state", tmp_path / "kept")
    assert result.exit_code == 0, result.output


@pytest.mark.parametrize("name", ["case", "case/notes.txt", "case/state.json", "case/card/photo"])
def test_what_is_not_a_state_folder_is_left_alone(cli, scenario, tmp_path, name):
    mine = tmp_path / "kept" / name
    mine.parent.mkdir(parents=True)
    mine.write_text('{"version": 1}')
    assert cli("run", scenario("steps: []"), "--keep-state", tmp_path / "kept").exit_code == 2
    assert contents(tmp_path / "kept") == {mine: b'{"version": 1}'}


@pytest.mark.parametrize("reason", ["not part of a state", "starts from", "not a state folder"])
def test_a_state_that_is_more_than_a_leftover_is_left_alone(cli, scenario, tmp_path, reason):
    kept, path = tmp_path / "kept", scenario("steps: []")
    cli("run", path, "--keep-state", kept)
    if reason == "starts from":
        scenario("device: {state: kept/case}\nsteps: []")
    elif reason == "not part of a state":
        (kept / "case/notes.txt").write_text("mine")
    else:
        (kept / "case").symlink_to((kept / "case").rename(kept / "elsewhere"))
    before = contents(kept)
    result = cli("run", path, "--keep-state", kept)
    assert result.exit_code == 2
    assert reason in result.output
    assert contents(kept) == before


def test_a_state_in_use_is_left_alone(cli, scenario, backend, tmp_path):
    with booted(backend, tmp_path / "kept/case"):
        result = cli("run", scenario("steps: []"), "--keep-state", tmp_path / "kept")
    assert result.exit_code == 2
    assert "another device is using this state" in result.output
