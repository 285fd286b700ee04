"""The model charges only named buffers, so its heap figures must be held to `native`'s."""

import pytest

from nimbus_emu.runner.suite import run_loaded
from nimbus_emu.scenario.discovery import SHIPPED, find_scenarios
from nimbus_emu.scenario.document import Limits, load
from nimbus_emu.scenario.matrix import variants
from nimbus_emu.scenario.needs import reason_to_skip
from nimbus_emu.scenario.yaml_source import Source

TOLERANCE = 4000


@pytest.mark.parametrize(
    "path", find_scenarios([SHIPPED]), ids=lambda path: str(path.relative_to(SHIPPED))
)
def test_the_lowest_free_heap_is_within_4_kb_of_natives(backends, path):
    loaded = variants(load(Source.read(path)), path.stem)[0]
    if loaded.scenario.device.options.model_dump(exclude_defaults=True):
        pytest.skip("it changes the firmware's options")
    # A floor makes the runner ask for the lowest heap after every step, not only after turns.
    watched = loaded.scenario.model_copy(update={"limits": Limits(heap_floor=0)})
    if any(step.serial and step.serial.send == "HANG" for step in watched.steps):
        # A hung console cannot be asked, which leaves the figures in the log.
        watched = loaded.scenario
    if reason := reason_to_skip(watched, backends["model"]):
        pytest.skip(reason)
    model, native = (
        run_loaded(loaded._replace(scenario=watched), backends[name], 0)
        for name in ("model", "native")
    )
    assert (model.status, native.status) == ("passed", "passed"), model.message + native.message
    print(f"difference: {model.lowest_heap - native.lowest_heap} bytes in {path.name}")
    assert abs(model.lowest_heap - native.lowest_heap) <= TOLERANCE
