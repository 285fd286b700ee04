from pathlib import Path


# The plugin collects the file itself, and runs it on the model.
def test_a_month_with_the_cortex_on_keeps_every_limit_on_native(cli):
    result = cli("run", Path(__file__).with_name("month.yaml"), "--target", "native")
    assert result.exit_code == 0, result.output
    assert "1 passed" in result.output
