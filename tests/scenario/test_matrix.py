import json

import pytest


def test_each_combination_has_its_own_result(cli, scenario, tmp_path):
    path = scenario("""
        matrix: {provider: [openai, anthropic], settings.orchLoop: [false, true]}
        device: {settings: {antModel: claude-haiku-4-5}}
        steps:
          - turn: {say: Hi, expect: {request: {model: claude-haiku-4-5}, tools: []}}
    """)
    assert cli("run", path, "--json", tmp_path / "out.json").exit_code == 1
    results = json.loads((tmp_path / "out.json").read_text())["scenarios"]
    assert len(results) == 4
    assert [each["name"] for each in results if each["status"] == "passed"] == [
        "case [provider=anthropic, settings.orchLoop=false]"
    ]


@pytest.mark.parametrize(
    ("matrix", "message"),
    [
        ("{provder: [openai]}", "did you mean `provider`"),
        ("{provider: [gemini]}", "'anthropic' or 'custom'"),
        ("{provider: []}", "at least 1 item"),
        ("{sd.size: [1]}", "`sd`"),
        (f"{{memories: {list(range(65))}}}", "limit of 64"),
    ],
)
def test_a_bad_matrix_names_its_line(cli, scenario, matrix, message):
    result = cli("run", scenario(f"steps: []\nmatrix: {matrix}"))
    assert (result.exit_code, "case.yaml:2:" in result.output) == (2, True)
    assert message in result.output
