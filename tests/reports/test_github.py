import html
import json
import re

import pytest
from markdown_it import MarkdownIt

from nimbus_emu.bench.suite import Result
from nimbus_emu.reports.github_summary import SUMMARY_BYTES_MAX, append_summary

HOSTILE = "a\n\n::warning::b\n\u00a0::add-mask::c ##[error]d\r</pre>\n\n# e <img src=x> [f](g) |"


@pytest.fixture
def summary(monkeypatch, tmp_path):
    monkeypatch.setenv("GITHUB_ACTIONS", "true")
    monkeypatch.setenv("GITHUB_WORKSPACE", str(tmp_path))
    monkeypatch.setenv("GITHUB_STEP_SUMMARY", str(tmp_path / "summary.md"))
    return tmp_path / "summary.md"


def failing(name="x", reply="a"):
    turn = {"say": "Hi", "llm": {"reply": reply}, "expect": {"reply": "other"}}
    return f"name: {json.dumps(name)}\nsteps:\n  - turn: {json.dumps(turn)}\n"


def commands(output):
    lines = (line.strip() for line in re.split("[\r\n]", output))
    return [line for line in lines if line.startswith("::") or "##[" in line]


def test_tests_do_not_annotate_the_workflow_that_runs_them(cli, scenario):
    result = cli("run", scenario(failing()))
    assert (result.exit_code, commands(result.output)) == (1, [])


def test_a_failure_is_placed_in_the_checkout(cli, scenario, summary, monkeypatch, tmp_path):
    (tmp_path / "sub").mkdir()
    scenario(failing("50%: a, b"), "sub/a,b.yaml")
    monkeypatch.chdir(tmp_path / "sub")
    (command,) = commands(cli("run", "a,b.yaml").output)
    assert command.startswith(
        "::error file=sub/a%2Cb.yaml,line=3,title=50%25%3A a%2C b::"
        "a,b.yaml:3: reply is not as expected%0A"
    )
    assert "0 passed, 1 failed" in summary.read_text(encoding="utf-8")


def test_a_file_outside_the_checkout_has_no_place(cli, scenario, summary, monkeypatch, tmp_path):
    monkeypatch.setenv("GITHUB_WORKSPACE", str(tmp_path / "elsewhere"))
    (command,) = commands(cli("run", scenario(failing())).output)
    assert command.startswith("::error title=x::")


def test_text_starts_no_command_and_no_markup(cli, scenario, summary):
    (command,) = commands(cli("run", "-v", scenario(failing(HOSTILE, HOSTILE))).output)
    assert command.startswith("::error file=case.yaml,line=3,title=a%0A%0A%3A%3Awarning")
    page = MarkdownIt().enable("table").render(summary.read_text(encoding="utf-8"))
    ours = {"h2", "h3", "p", "code", "pre", "details", "summary", "table", "tr", "th", "td"}
    assert set(re.findall(r"<(\w+)", page)) == ours
    assert HOSTILE.replace("\r", "\\r") in html.unescape(page)
    assert commands(cli("run", HOSTILE).output) == []


def test_summaries_are_appended_within_the_limit(summary):
    summary.write_text("Earlier")
    results = [Result(f"case {index}", "a.yaml", "failed", "<é" * 9000) for index in range(200)]
    for _ in range(3):
        append_summary(summary, results, "ran")
    text = summary.read_text(encoding="utf-8")
    assert text.startswith("Earlier\n\n## ")
    assert "The rest is left out" in text
    assert SUMMARY_BYTES_MAX / 2 < summary.stat().st_size <= SUMMARY_BYTES_MAX


def test_an_unwritable_summary_is_named(cli, scenario, summary):
    summary.mkdir()
    result = cli("run", scenario("steps: []"))
    assert result.exit_code == 2
    assert f"cannot write GITHUB_STEP_SUMMARY, {summary}: Is a directory" in result.output
