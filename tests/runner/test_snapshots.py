import json

import pytest

CASE = """
    steps:
      - turn:
          say: Hello
          llm: {reply: Hi, mem_query: [kettle]}
          expect:
            prompt: {snapshot: kept/prompt.txt}
            request: {snapshot: kept/request.json}
            turn: {snapshot: kept/turn.json}
"""


@pytest.fixture
def stored(cli, scenario):
    path = scenario(CASE)
    assert "wrote the snapshot" in cli("run", path, "--update-snapshots").output
    return path


def test_a_missing_snapshot_fails_and_writes_nothing(cli, scenario, tmp_path):
    result = cli("run", scenario(CASE))
    assert (result.exit_code, "--update-snapshots" in result.output) == (1, True)
    assert not (tmp_path / "kept").exists()


def test_snapshots_from_the_model_hold_on_every_target(cli, stored, target):
    assert cli("run", stored, "--target", target).exit_code == 0


def test_a_changed_prompt_shows_as_its_lines_inside_the_request(cli, stored):
    stored.write_text("device: {settings: {sysPrompt: Speak Welsh.}}\n" + stored.read_text())
    stored.write_text(stored.read_text().replace("prompt: {snapshot", "# {"))
    lines = [line.strip() for line in cli("run", stored).output.splitlines()]
    changed = [line for line in lines if line.startswith(("+", "-"))]
    assert changed[0].startswith("-instructions| Be brief")
    assert changed[1:] == ["+instructions| Speak Welsh."]


def test_a_changed_turn_shows_by_its_path_until_it_is_updated(cli, stored):
    stored.write_text(stored.read_text().replace("kettle", "teapot"))
    assert '+mem_query.0: "teapot"' in cli("run", stored).output
    assert cli("run", stored, "--update-snapshots").output.count("wrote the snapshot") == 1
    assert json.loads((stored.parent / "kept/turn.json").read_text())["mem_query"] == ["teapot"]


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_snapshots_as_windows_saves_them_still_match(cli, stored, encoding):
    for file in (stored.parent / "kept").iterdir():
        file.write_bytes(file.read_text().rstrip().replace("\n", "\r\n").encode(encoding))
    assert cli("run", stored).exit_code == 0


def test_one_file_cannot_stand_for_two_values(cli, scenario):
    path = scenario("""
        steps:
          - turn: {say: One, expect: {input: {snapshot: in.txt}}}
          - turn: {say: Two, expect: {input: {snapshot: in.txt}}}
    """)
    assert cli("run", path, "--update-snapshots").exit_code == 1


@pytest.mark.parametrize("name", ["../up.txt", "/etc/x.txt", "C:/x.txt", "case.yaml", "true"])
def test_a_snapshot_stays_beside_its_scenario(cli, scenario, name):
    path = scenario(CASE.replace("kept/prompt.txt", name))
    result = cli("run", path, "--update-snapshots")
    assert (result.exit_code, "name a .txt or .json file" in result.output) == (2, True)
