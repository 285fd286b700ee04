"""The pytest plugin. It loads into every pytest run, so it imports little until it is used."""

import re
from collections.abc import Iterator
from contextlib import ExitStack
from pathlib import Path
from typing import TYPE_CHECKING

import pytest

from nimbus_emu.errors import NimbusError
from nimbus_emu.files import encoding_of
from nimbus_emu.language.discovery import SUFFIXES
from nimbus_emu.pytest_plugin.options import add_options, choice_of, is_asked_for

if TYPE_CHECKING:
    from nimbus_emu.pytest_plugin.verbs import Nimbus

# Other tools' YAML has `steps` too, but none of these keys in them. `say` also finds a scenario
# whose verb is misspelt, so that it fails instead of going unnoticed.
_OUR_STEPS = re.compile(
    r"^steps?:.*(?:(?:^\s*- |[\[,]\s*)\{?\s*(?:turn|mcp|serial|reboot|http|clock|fault)|\bsay):",
    re.MULTILINE | re.DOTALL,
)


def pytest_addoption(parser: pytest.Parser) -> None:
    add_options(parser)


def pytest_configure(config: pytest.Config) -> None:
    config.addinivalue_line(
        "markers", "nimbus(**device): `device` keys and `services` for the fixture"
    )
    # Under pytest-xdist the workers count, and the process that started them reports.
    if config.getoption("nimbus_coverage") and not hasattr(config, "workerinput"):
        from nimbus_emu.targets.coverage import measuring

        stack = ExitStack()
        try:
            stack.enter_context(measuring(choice_of(config), print))
        except NimbusError as error:
            raise pytest.UsageError(str(error)) from None
        config.add_cleanup(stack.close)


def _is_scenario(path: Path, config: pytest.Config) -> bool:
    folders = [Path(folder).resolve() for folder in config.getini("nimbus_scenarios")]
    if any(path.resolve().is_relative_to(folder) for folder in folders):
        return True
    with path.open("rb") as file:
        head = file.read(65_536)
    text = head.decode(encoding_of(head), errors="replace")
    return bool(_OUR_STEPS.search(text))


def pytest_collect_file(file_path: Path, parent: pytest.Collector) -> pytest.Collector | None:
    if file_path.suffix.lower() not in SUFFIXES:
        return None
    is_named = is_asked_for(parent.config) and parent.session.isinitpath(file_path)
    if not is_named and not _is_scenario(file_path, parent.config):
        return None
    from nimbus_emu.pytest_plugin.collection import ScenarioFile

    return ScenarioFile.from_parent(parent, path=file_path)


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(config: pytest.Config, items: list[pytest.Item]) -> None:
    if config.getoption("nimbus_sweep"):
        from nimbus_emu.pytest_plugin.sweep import with_points

        items[:] = with_points(items, config)


def pytest_terminal_summary(terminalreporter: pytest.TerminalReporter) -> None:
    # Through the reports, because under xdist another process did the running.
    reports = (report for group in terminalreporter.stats.values() for report in group)
    properties = (each for report in reports for each in getattr(report, "user_properties", ()))
    for ran in sorted({str(value) for name, value in properties if name == "nimbus_firmware"}):
        terminalreporter.write_line(ran)


@pytest.fixture
def nimbus(request: pytest.FixtureRequest) -> Iterator["Nimbus"]:
    """A booted device with the scenario verbs as methods, and `nimbus.dut` for its console."""
    from nimbus_emu.pytest_plugin.verbs import booted_device

    with booted_device(request) as device:
        yield device
