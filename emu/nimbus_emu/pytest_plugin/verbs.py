"""The scenario verbs for Python tests. Arguments are the YAML keys, and the same checks apply."""

import warnings
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any, cast

import pytest

from nimbus_emu.bench.bench import Bench
from nimbus_emu.bench.runner import Runner
from nimbus_emu.bench.snapshots import Snapshots
from nimbus_emu.bench.suite import serial_tail
from nimbus_emu.errors import CheckFailed
from nimbus_emu.language.document import validate
from nimbus_emu.language.needs import reason_to_skip
from nimbus_emu.language.open_node import attribute_of
from nimbus_emu.language.step import VerbKey
from nimbus_emu.nimbus.scenario import Scenario
from nimbus_emu.nimbus.tool_calls import ToolAnswer
from nimbus_emu.nimbus.turn_result import TurnResult
from nimbus_emu.pytest_plugin.dut import Dut
from nimbus_emu.pytest_plugin.options import backend_for, choice_of
from nimbus_emu.targets.base import Backend
from nimbus_emu.wire.http import Response


def _scenario(data: dict[str, Any], backend: Backend) -> Scenario:
    """Skips the test if the target cannot run it."""
    with backend.project.in_use():
        scenario = validate(Scenario, data)
    if reason := reason_to_skip(scenario, backend):
        pytest.skip(reason)
    return scenario


class Nimbus:
    def __init__(self, runner: Runner, backend: Backend, services: Any = None) -> None:
        self._runner, self._backend, self._services = runner, backend, services or {}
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

    def __getattr__(self, verb: str) -> Callable[..., Any]:
        """Any other verb. It takes its value as one argument, or else as keywords."""
        name = next(
            (name for name in self._backend.project.parts(VerbKey) if attribute_of(name) == verb),
            None,
        )
        if not name:
            raise AttributeError(f"there is no verb `{verb}`")

        def run(*value: Any, **keys: Any) -> Any:
            __tracebackhide__ = True
            named = {key.removesuffix("_"): each for key, each in keys.items()}
            return self.step(**({name: value[0], **named} if value else {name: named}))

        return run

    def step(self, **keys: Any) -> Any:
        """Any step, as it would stand in a scenario."""
        __tracebackhide__ = True
        scenario = _scenario({"services": self._services, "steps": [keys]}, self._backend)
        try:
            with self._backend.project.in_use():
                return self._runner.step(scenario.steps[0])
        except CheckFailed as failure:
            message = f"{failure}\n{serial_tail(self._runner.bench)}"
        raise CheckFailed(message)


@contextmanager
def booted_device(request: pytest.FixtureRequest) -> Iterator[Nimbus]:
    marker = request.node.get_closest_marker("nimbus")
    backend = backend_for(request.node)
    device = dict(marker.kwargs) if marker else {}
    services = device.pop("services", {})
    scenario = _scenario({"device": device, "services": services, "steps": []}, backend)
    with backend.project.in_use():
        hardware = scenario.device.hardware(choice_of(request.config).seed, request.path)
    with Bench(backend, scenario.device, hardware, hosts=scenario.services) as bench:
        updates = request.config.getoption("nimbus_update_snapshots")
        runner = Runner(bench, scenario.limits, Snapshots(request.path.parent, updates))
        runner.boot(scenario.boot.expect)
        failed_before = request.session.testsfailed
        yield Nimbus(runner, backend, services)
        # After a test that has failed half-way, what is left undone is no news.
        if request.session.testsfailed == failed_before:
            with backend.project.in_use():
                runner.finish_steps()
        for warning in (*runner.warnings, *bench.refused_connections()):
            if request.config.getoption("nimbus_strict"):
                pytest.fail(warning, pytrace=False)
            warnings.warn(warning, stacklevel=1)
