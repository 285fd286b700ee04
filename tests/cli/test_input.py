"""What all commands that read files have in common."""

import pytest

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
