"""A scenario file as a test."""

import warnings
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import pytest

from nimbus_emu.bench.suite import run_file
from nimbus_emu.pytest_plugin.options import backend_for, choice_of
from nimbus_emu.reports.plain_text import printable


class ScenarioFailed(Exception):
    pass


class ScenarioItem(pytest.Item):
    def setup(self) -> None:
        # pytest-embedded, where it is installed, reads this of every test.
        self.funcargs: dict[str, object] = {}

    def runtest(self) -> None:
        seed, updates = (
            choice_of(self.config).seed,
            self.config.getoption("nimbus_update_snapshots"),
        )
        result = run_file(backend_for(self), seed, self.path, updates_snapshots=updates)
        if self.config.getoption("nimbus_strict") and result.strictly().status == "failed":
            result.message += "".join(f"\nwarning: {each}" for each in result.warnings)
        for warning in result.warnings if result.status == "passed" else ():
            warnings.warn(printable(warning), stacklevel=1)
        if result.status == "skipped":
            pytest.skip(result.message)
        if result.status != "passed":
            raise ScenarioFailed(printable(f"{result.name}\n{result.message}"))

    def repr_failure(self, excinfo: pytest.ExceptionInfo[BaseException], style: Any = None) -> Any:
        if isinstance(excinfo.value, ScenarioFailed):
            return str(excinfo.value)
        return super().repr_failure(excinfo, style)

    def reportinfo(self) -> tuple[Path, int, str]:
        return self.path, 0, f"scenario {self.name}"


class ScenarioFile(pytest.File):
    def collect(self) -> Iterator[pytest.Item]:
        yield ScenarioItem.from_parent(self, name=self.path.stem)
