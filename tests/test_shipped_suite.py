import pytest

from nimbus_emu.runner.diff import diff_file
from nimbus_emu.runner.suite import run_file
from nimbus_emu.scenario.discovery import SHIPPED, find_scenarios


@pytest.mark.parametrize(
    "path", find_scenarios([SHIPPED]), ids=lambda path: str(path.relative_to(SHIPPED))
)
def test_passes_on_model_and_native_without_divergence(backends, path):
    results = diff_file(backends["model"], backends["native"], 0, path)
    if results[0].message in (
        f"needs {needs}, which model lacks" for needs in ("cpp", "cpp, exact_stack")
    ):
        results = [run_file(backends["native"], 0, path)]
    for result in results:
        assert result.status == "passed", f"{result.name}\n{result.message}"
