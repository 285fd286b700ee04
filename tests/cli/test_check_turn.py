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
