import json

TURN = '{"reply": "é", "memory": "", "ask": "", "mem_query": [1, "kept"]}'


def test_says_what_was_dropped(cli, target):
    result = cli("check-turn", "-", "--target", target, stdin=TURN)
    assert result.exit_code == 0
    assert "mem_query[0]: dropped, needs text" in result.output


def test_a_whole_turn_error_exits_1(cli, target):
    result = cli("check-turn", "-", "--json", "--target", target, stdin='{"reply": "a"}')
    assert result.exit_code == 1
    assert json.loads(result.stdout) == {"ok": False, "error": "MissingField", "field": "memory"}


def test_a_file_saved_as_utf_16_parses_the_same(cli, tmp_path):
    (tmp_path / "turn.json").write_text(TURN, encoding="utf-16")
    assert (
        json.loads(cli("check-turn", tmp_path / "turn.json", "--json").stdout)["turn"]["reply"]
        == "é"
    )


def test_an_oversized_file_exits_2(cli):
    result = cli("check-turn", "-", stdin="x" * 131_073)
    assert result.exit_code == 2
    assert "131,072" in result.output


def test_a_value_that_the_parser_changes_or_ignores_is_named(cli, target):
    turn = {
        "reply": "",
        "memory": "",
        "ask": "",
        "mem_writes": ["misspelt"],
        "mem_write": [{}, {"content": "a", "importance": "0.75", "permanent": "true"}],
        "device": [{"type": "led", "mode": "solid", "r": 300}],
    }
    result = cli("check-turn", "-", "--json", "--target", target, stdin=json.dumps(turn))
    assert json.loads(result.stdout)["notes"] == [
        "mem_write[0]: dropped, needs text in content",
        'mem_writes: ["misspelt"] was ignored',
        'mem_write[1].importance: "0.75" became 0.5',
        'mem_write[1].permanent: "true" became false',
        "device[0].r: 300 became 255",
    ]


def test_a_sound_turn_gets_no_note(cli):
    turn = '{"reply": "a", "memory": "", "ask": "", "mem_write": [{"content": "b", "ttl": null}]} x'
    assert "Nothing was dropped or cut" in cli("check-turn", "-", stdin=turn).output
