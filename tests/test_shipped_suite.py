"""Each shipped scenario passes strictly on both targets, with the same traffic and a like heap."""

import pytest

from nimbus_emu.bench.suite import run_loaded
from nimbus_emu.hunt.diff import compare_traffic
from nimbus_emu.language.discovery import SHIPPED, find_scenarios
from nimbus_emu.language.document import load
from nimbus_emu.language.matrix import variants
from nimbus_emu.language.needs import reason_to_skip
from nimbus_emu.language.yaml_source import Source

HEAP_TOLERANCE = 4000
NEEDS_CPP = [f"needs {needs}, which model lacks" for needs in ("cpp", "cpp, exact_stack")]


def with_heap_watched(loaded):
    """A floor makes the runner ask for the lowest heap after every step, not only after turns."""
    scenario = loaded.scenario
    # A hung console cannot be asked, which leaves the figures in the log.
    if any(step.serial and step.serial.send == "HANG" for step in scenario.steps):
        return loaded
    limits = scenario.limits.model_copy(update={"heap_floor": scenario.limits.heap_floor or 0})
    return loaded._replace(scenario=scenario.model_copy(update={"limits": limits}))


def passed(loaded, backend):
    result = run_loaded(loaded, backend, 0, keeps_traffic=True)
    assert result.status == "passed", f"{result.name} on {backend.name}\n{result.message}"
    assert result.strictly().status == "passed", result.warnings
    return result


@pytest.mark.parametrize(
    "path", find_scenarios([SHIPPED]), ids=lambda path: str(path.relative_to(SHIPPED))
)
def test_passes_on_model_and_native_without_divergence(backends, path):
    for loaded in variants(load(Source.read(path)), path.stem):
        if reason_to_skip(loaded.scenario, backends["model"]) in NEEDS_CPP:
            passed(loaded, backends["native"])
            continue
        has_defaults = not loaded.scenario.device.options.model_dump(exclude_defaults=True)
        watched = with_heap_watched(loaded) if has_defaults else loaded
        model, native = (passed(watched, backends[name]) for name in ("model", "native"))
        divergence = compare_traffic(model.traffic, native.traffic)
        assert not divergence, divergence.describe("model", "native")
        if has_defaults:
            print(f"difference: {model.lowest_heap - native.lowest_heap} bytes in {path.name}")
            assert abs(model.lowest_heap - native.lowest_heap) <= HEAP_TOLERANCE
