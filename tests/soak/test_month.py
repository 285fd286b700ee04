from tests.support import ROOT


# The whole month takes a minute on each target, so the workflow runs it apart from the tests.
def test_the_first_days_of_a_month_with_the_cortex_on_keep_every_limit(cli, scenario, target):
    before, after = (ROOT / "benchmarks/month.yaml").read_text().split("times: 30")
    result = cli("run", scenario(f"{before}times: 4{after}"), "--target", target)
    assert result.exit_code == 0, result.output
