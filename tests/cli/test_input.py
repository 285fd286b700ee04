"""What all commands that read files have in common."""

import pytest

from nimbus_emu.language.discovery import SHIPPED

COMMANDS = [["run"], ["diff", "--targets", "model,model"], ["sweep", "power"], ["headroom"]]
TURN = '{"reply": "Café",\r\n"memory": "", "ask": "", "device": []}'


@pytest.mark.parametrize("command", COMMANDS, ids=lambda command: command[0])
def test_running_nothing_does_not_pass(cli, scenario, tmp_path, command):
    empty = cli(*command, tmp_path)
    assert (empty.exit_code, "holds no .yaml" in empty.output) == (2, True)
    skipped = cli(*command, scenario("requires: [cpp]\nsteps: [{wait: 1s}]"))
    assert (skipped.exit_code, "needs cpp" in skipped.output) == (2, True)


def test_replaying_no_message_gets_a_warning(cli, scenario):
    export = scenario('{"name": "Desk", "type": "bot_chat", "id": 7, "messages": []}', "a.json")
    assert "only the boot is checked" in cli("replay", export).stderr


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "utf-16-le", "utf-16-be"])
def test_a_turn_on_standard_input_may_have_any_unicode_encoding(cli, encoding):
    result = cli("check-turn", "-", stdin=TURN.encode(encoding))
    assert '"reply": "Café"' in result.stdout
    assert not result.stderr


def test_a_turn_in_a_code_page_gets_a_warning(cli):
    assert "save it as UTF-8" in cli("check-turn", "-", stdin=TURN.encode("cp1252")).stderr


EXPORT = (
    '{"name": "Desk", "type": "bot_chat", "id": 7, "messages": ['
    '{"type": "message", "from": "Ann", "from_id": "user4", "text": "Hi"},'
    '{"type": "message", "from": "Desk", "from_id": "user7", "text": "Hello"},'
    '{"type": "message", "from": "Ann", "from_id": "user4", "text": "Are you there?"}]}'
)


@pytest.mark.parametrize("option", ["--json", "--junit", "--html"])
def test_a_report_never_replaces_a_scenario_or_the_export(cli, scenario, tmp_path, option):
    first, second = (scenario("steps: []", name) for name in ("a.yaml", "b.yaml"))
    export = scenario(EXPORT, "result.json")
    for command, report, given in (
        ("run", first, second),
        ("replay", export, export),
        ("replay", export, tmp_path),
    ):
        result = cli(command, option, report, given)
        assert (result.exit_code, "would replace the input" in result.output) == (2, True)
    assert (first.read_text(), export.read_text()) == ("steps: []", EXPORT)
    assert cli("run", second, option, scenario("old", "report")).exit_code == 0


def test_importing_again_keeps_each_edited_scenario(cli, scenario, tmp_path):
    export, output = scenario(EXPORT, "result.json"), tmp_path / "chat.yaml"
    for edit in ("", "", "# first\n", "# second\n"):
        if edit:
            output.write_text(output.read_text() + edit)
        assert cli("import", export, "-o", output).exit_code == 0
    kept = {path.name: path.read_text().splitlines()[-1] for path in tmp_path.glob("*.bak")}
    assert kept == {"chat.yaml.bak": "# first", "chat.yaml.1.bak": "# second"}


def test_an_unanswered_message_is_pointed_out(cli, scenario):
    assert cli("import", scenario(EXPORT, "result.json")).stdout.count("did not answer") == 1


def test_an_export_or_a_shipped_path_given_to_run_gets_directions(
    cli, scenario, tmp_path, monkeypatch
):
    monkeypatch.chdir(tmp_path)
    assert "use `nimbus-emu replay`" in cli("run", scenario(EXPORT, "result.json")).output
    assert f"The shipped one is {SHIPPED / 'faults'}" in cli("run", "scenarios/faults").output
