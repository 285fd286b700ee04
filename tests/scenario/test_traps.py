"""Text stays as typed wherever text is meant, or the refusal names the cause."""

import json

import pytest

from nimbus_emu.errors import BadInput
from nimbus_emu.language.document import load
from nimbus_emu.language.matching import find_mismatch
from nimbus_emu.language.yaml_source import Source

TURN = "steps:\n  - turn:\n      say: Café 🙂\n"
ALIAS_CHAIN = "a0: &a0 x\n" + "".join(f"a{n + 1}: &a{n + 1} [*a{n}]\n" for n in range(2000))
NESTED_REPEAT = "{repeat: {times: 9999, steps: [{repeat: {times: 9999, steps: [{wait: 1s}]}}]}}"


def loaded(text):
    return load(Source("case.yaml", text)).scenario


@pytest.mark.parametrize(
    ("text", "line", "cause"),
    [
        ("steps:\n  - chat: {say: ~}", 2, "are not text"),
        (TURN + "      llm: {reply: null}", 4, "are not text"),
        ("steps:\n  - mcp: {tool: a, args: {query: red, green}}", 2, "comma needs quotes"),
        (TURN + "      llm:\n        reply:\xa0Hi", 4, "Line 5 has a no-break"),
        ("steps:\n\xa0\xa0- wait: 1s", 2, "Line 2 has a no-break"),
        ("steps:\n  - turn:\n      say: “Note: this”", 3, "Curly quotes"),
        ("steps:\n  - turn:\n      say: 'It's here'", 3, "whole text in quotes"),
        ('steps:\n  - turn:\n      say: "C:\\Users"', 3, "single quotes"),
        (TURN + "    expect: {reply: Hi}", 4, "inside `turn`"),
        ("steps:\n  - chat: {say: Hi, llm: {reply: Hello}}", 2, "not a mapping"),
        ("steps:\n  - name: Nothing", 2, "wait-serial"),
        ("```yaml\nsteps: []\n```", 1, "Markdown fence"),
        (TURN + "      expect: {reply: {matches: 'a{99999999999999999999}'}}", 4, "regular"),
        (f"steps:\n  - wait: 1s\n  - {NESTED_REPEAT}", 3, "10,000,000 steps"),
        pytest.param(ALIAS_CHAIN, 40, "nested deeper", id="alias chain"),
        pytest.param(f"a: &a {{{'k' * 999}: 1}}\nb: [{'*a,' * 5000}]", 2, "expand", id="keys"),
    ],
)
def test_a_refusal_names_the_line_and_the_cause(text, line, cause):
    with pytest.raises(BadInput, match=f"(?s)case.yaml:{line}: .*{cause}"):
        loaded(text)


@pytest.mark.parametrize(
    ("text", "line"),
    [
        ("steps:\n  - turn:\n      say: Order #5", 3),
        (TURN + "      llm:\n        reply: Order #5", 5),
        (TURN + "      llm: {reply: ''}\n      expect:\n        reply: #1 fan", 6),
        ("steps:\n  - mcp:\n      tool: memory.search\n      args:\n        query: c #5", 5),
    ],
)
def test_a_hash_that_may_be_text_stays_a_comment_and_gets_a_warning(cli, scenario, text, line):
    result = cli("run", scenario(text))
    assert result.exit_code == 0, result.output
    assert f".yaml:{line}: YAML reads ` #` as a comment" in result.output


def test_plain_comments_get_no_warning():
    scenario, source = load(
        Source(
            "case.yaml",
            "steps:\n  - turn: #c\n      say: C# is fun # d\n      llm_raw: 'No #5' #e",
        )
    )
    turn = scenario.steps[0].turn
    assert (turn.say, turn.llm_raw, source.warnings) == ("C# is fun", ["No #5"], [])


def test_repeat_takes_digits_and_any_count_of_nothing():
    assert loaded("name: !repeat [7, 3, 0]\nsteps: []").name == "7770"
    assert loaded("name: !repeat ['', 9999999999999999999, a]\nsteps: []").name == "a"


@pytest.mark.parametrize("text", ["no", "007", "42", "1.10", "true", "“Hi”"])
def test_text_reaches_the_device_and_its_checks_as_typed(cli, scenario, text):
    quoted = json.dumps(text)
    steps = f"""
        steps:
          - turn:
              say: {text}
              llm: {{reply: {text}, cut_off: no}}
              expect:
                reply: {quoted}
                replies: {{equals: [{text}], contains: {text}}}
                turn: {{reply: {text}}}
                sent: [{{text: {text}}}]
          - chat: {{say: {text}, llm: {text}, expect: {{reply: {quoted}}}}}
          - chat: {{say: Again, llm: {quoted}, expect: {{reply: {text}}}}}
        """
    result = cli("run", scenario(steps))
    assert result.exit_code == 0, result.output


def test_a_scripted_tool_call_gets_text_unless_its_result_is_checked():
    def arguments(more):
        call = "{name: memory.write, args: {content: 1.10, importance: 1, permanent: yes}}"
        turn = loaded(f"{TURN}      llm: {{tools: [{call}]}}\n{more}").steps[0].turn
        return turn.llm[0]["tools"][0]["args"]

    assert arguments("") == {"content": "1.10", "importance": 1, "permanent": True}
    assert arguments("      expect: {tool_results: {length: 1}}")["content"] == 1.1


@pytest.mark.parametrize("actual", [["PIN 1234"], {"input": [{"text": "PIN 1234"}]}, {"pin": 1234}])
def test_not_contains_finds_a_number_at_any_depth(actual):
    assert find_mismatch({"not_contains": 1234}, actual)
    assert not find_mismatch({"not_contains": 4321}, actual)


def test_a_long_file_frees_its_tree_and_still_knows_its_lines():
    source = load(Source("long.yaml", "steps:\n" + "  - wait: 1s\n" * 9000)).source
    assert "data" not in vars(source)
    assert source.line_of(("steps", 8999, "wait")) == 9001
