"""A mistake in a scenario is named as that mistake."""

import pytest

from nimbus_emu.console import patterns


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("steps: [clock: -36000d]", "outside the years 1971 to 2999"),
        ("steps: [clock: 2998-01-01, clock: +900d]", "outside the years 1971 to 2999"),
        ("device: {files: {a/b: {size: 9 MiB}}}\nsteps: [wait: 1s]", "or equal to 8388608"),
        ("device: {files: {a/b: {sise: 9}}}\nsteps: [wait: 1s]", "did you mean `size`"),
    ],
)
def test_bad_input_names_its_cause(cli, scenario, text, cause):
    result = cli("run", scenario(text))
    assert result.exit_code == 2
    assert cause in result.output


@pytest.mark.parametrize(("pattern", "code"), [("(a+)+$", 1), ("(a|aa)+$", 2)])
def test_no_pattern_hangs_a_run(cli, scenario, monkeypatch, pattern, code):
    monkeypatch.setattr(patterns, "_SECONDS_MAX", 0.5)
    text = f"steps: [turn: {{say: {'a' * 80}b, expect: {{reply: {{matches: '{pattern}'}}}}}}]"
    result = cli("run", scenario(text))
    assert result.exit_code == code
    assert pattern in result.output


def failed_prompt(cli, scenario, needle, *options):
    text = f"""
        device: {{memories: [The spare key is under the red pot]}}
        steps: [turn: {{say: Where is the spare key, expect: {{prompt: {{contains: {needle}}}}}}}]
    """
    return cli("run", scenario(text), *options).output.partition("actual:")[2]


def test_a_failed_prompt_check_shows_what_is_like_the_text_or_else_the_sections(cli, scenario):
    assert "under the red pot" in failed_prompt(cli, scenario, "spare key is under the blue pot")
    unlike = failed_prompt(cli, scenario, "the kettle is teal")
    assert "no line is like it" in unlike
    assert "RELEVANT MEMORIES" in unlike


def test_the_html_report_does_not_recommend_itself(cli, scenario, tmp_path):
    page = tmp_path / "report.html"
    assert "--html" in failed_prompt(cli, scenario, "teal", "--html", page)
    assert "--html" not in page.read_text()
