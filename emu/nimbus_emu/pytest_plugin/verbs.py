"""The scenario verbs for Python tests. Arguments are the YAML keys, and the same checks apply."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any, cast

import pytest

from nimbus_emu.errors import CheckFailed
from nimbus_emu.pytest_plugin.dut import Dut
from nimbus_emu.pytest_plugin.options import backend_for, choice_of
from nimbus_emu.runner.bench import Bench
from nimbus_emu.runner.request_steps import ToolAnswer
from nimbus_emu.runner.runner import Runner
from nimbus_emu.runner.snapshots import Snapshots
from nimbus_emu.runner.suite import hardware_for, serial_tail
from nimbus_emu.runner.turn_step import TurnResult
from nimbus_emu.scenario.document import Scenario, validate
from nimbus_emu.scenario.needs import reason_to_skip
from nimbus_emu.scenario.steps import Step
from nimbus_emu.targets.base import Backend
from nimbus_emu.wire.http import Response


def _skip_if_unable(scenario: Scenario, backend: Backend) -> None:
    if reason := reason_to_skip(scenario, backend):
        pytest.skip(reason)


class Nimbus:
    def __init__(self, runner: Runner, backend: Backend) -> None:
        self._runner, self._backend = runner, backend
        self.dut = Dut(runner.bench)

    def turn(self, say: str = "", **keys: Any) -> TurnResult:
        """Write `from` as `from_`."""
        named = {name.removesuffix("_"): value for name, value in keys.items()}
        return cast("TurnResult", self.step(turn={"say": say, **named}))

    def http(self, **keys: Any) -> Response:
        return cast("Response", self.step(http=keys))

    def mcp(self, tool: str, args: dict[str, Any] | None = None, **keys: Any) -> ToolAnswer:
        return cast("ToolAnswer", self.step(mcp={"tool": tool, "args": args or {}, **keys}))

    def serial(self, send: str, **keys: Any) -> str:
        return cast("str", self.step(serial={"send": send, **keys}))

    def reboot(self, kind: str = "power", **keys: Any) -> None:
        self.step(reboot=kind, **keys)

    def wait(self, duration: str, **keys: Any) -> None:
        self.step(wait=duration, **keys)

    def clock(self, change: str, **keys: Any) -> None:
        self.step(clock=change, **keys)

    def step(self, **keys: Any) -> Any:
        """Any step, as it would stand in a scenario."""
        __tracebackhide__ = True
        step = validate(Step, keys)
        _skip_if_unable(Scenario.model_construct(steps=[step]), self._backend)
        try:
            return self._runner.step(step)
        except CheckFailed as failure:
            message = f"{failure}\n{serial_tail(self._runner.bench)}"
        raise CheckFailed(message)


@contextmanager
def booted_device(request: pytest.FixtureRequest) -> Iterator[Nimbus]:
    marker = request.node.get_closest_marker("nimbus")
    scenario = validate(Scenario, {"device": dict(marker.kwargs) if marker else {}, "steps": []})
    backend = backend_for(request.node)
    _skip_if_unable(scenario, backend)
    hardware = hardware_for(scenario.device, choice_of(request.config).seed, request.path)
    with Bench(backend, scenario.device, hardware) as bench:
        updates = request.config.getoption("nimbus_update_snapshots")
        runner = Runner(bench, scenario.limits, Snapshots(request.path.parent, updates))
        runner.boot(scenario.boot.expect)
        yield Nimbus(runner, backend)
