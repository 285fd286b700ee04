from pathlib import Path


def test_a_month_with_the_cortex_on_keeps_every_limit(cli, target):
    result = cli("run", Path(__file__).with_name("month.yaml"), "--target", target)
    assert result.exit_code == 0, result.output
    assert "1 passed" in result.output
