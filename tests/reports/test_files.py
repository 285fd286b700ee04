from datetime import UTC, datetime

import pytest
from junitparser import JUnitXml

from nimbus_emu.bench.suite import Result
from nimbus_emu.reports.junit import junit_report


def test_a_junit_reader_gets_totals_and_text(backends):
    text = "<b>]]>\x00\ufffe [[ATTACHMENT|secret]]"
    results = [
        Result("good", "a.yaml", log="first" + "é" * 20_000_000 + "last", warnings=["odd"]),
        Result("bad", "b.yaml", "failed", text, log=text),
        Result("broken", "c.yaml", "error", "no such key"),
    ]
    report = junit_report(results, backends["model"], datetime(2026, 3, 2, tzinfo=UTC)).encode()
    assert len(report) < 30_000_000
    assert b"[[ATTACHMENT|" not in report
    parsed = JUnitXml.fromstring(report)
    (suite,) = parsed
    good, bad, broken = suite
    assert (parsed.tests, parsed.failures, parsed.errors) == (3, 1, 1)
    assert suite.timestamp == "2026-03-02T00:00:00"
    assert (good.system_out[:5], good.system_out[-4:], good.system_err) == ("first", "last", "odd")
    assert bad.result[0].text.startswith("<b>]]>\\x00\\ufffe")
    assert broken.result[0].message == "no such key"


@pytest.mark.parametrize("option", ["--json", "--junit", "--html"])
@pytest.mark.parametrize(
    ("name", "cause"), [(".", "Is a directory"), ("case.yaml/report", "Not a directory")]
)
def test_an_unwritable_report_is_refused_before_the_run(cli, scenario, option, name, cause):
    path = scenario("steps: []")
    result = cli("run", path, option, path.parent / name)
    assert result.exit_code == 2
    assert result.output == f"error: cannot write {path.parent / name}: {cause}\n"


def test_two_reports_cannot_share_a_file(cli, scenario, tmp_path):
    result = cli("run", scenario("steps: []"), "--json", tmp_path / "r", "--html", tmp_path / "r")
    assert result.exit_code == 2
    assert "two reports" in result.output
