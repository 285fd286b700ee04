"""`--nimbus-sweep`: each point of a sweep as a test."""

import warnings
from typing import Any

import pytest

from nimbus_emu.errors import NimbusError
from nimbus_emu.hunt.planning import check_able, subjects_of, unread_warning
from nimbus_emu.hunt.survey import survey
from nimbus_emu.hunt.sweep import Trial, choose, judges
from nimbus_emu.hunt.sweep_report import problem_lines, replay_command
from nimbus_emu.pytest_plugin.collection import ScenarioFailed, ScenarioItem
from nimbus_emu.pytest_plugin.options import backend_for, choice_of
from nimbus_emu.reports.plain_text import printable

_ALL_STEPS = range(10**9)


class PointItem(ScenarioItem):
    def __init__(self, *, trial: Trial, **arguments: Any) -> None:
        super().__init__(**arguments)
        self._trial = trial

    def runtest(self) -> None:
        backend_for(self)
        verdict = self._trial.run()
        if verdict.problems:
            kind = self.config.getoption("nimbus_sweep")
            replay = replay_command(kind, self._trial, choice_of(self.config))
            raise ScenarioFailed(
                printable("\n".join([*problem_lines(self._trial, verdict), replay]))
            )
        if verdict.point.number and not verdict.victim:
            pytest.skip("the point was not reached")


def _points_of(scenarios: list[ScenarioItem], config: pytest.Config) -> list[pytest.Item]:
    kind, every = config.getoption("nimbus_sweep"), config.getoption("nimbus_every")
    by_path, backend = {item.path: item for item in scenarios}, backend_for(scenarios[0])
    check_able(kind, backend)
    items: list[pytest.Item] = []

    def skip(path: Any, reason: str) -> None:
        if by_path[path] not in items:
            by_path[path].add_marker(pytest.mark.skip(reason=reason))
            items.append(by_path[path])

    subjects = subjects_of(by_path, backend, choice_of(config).seed, None, skip)
    surveys = [survey(kind, _ALL_STEPS, every, subject) for subject in subjects]
    trials = choose(surveys, every)
    if not any(trial.point.number for trial in trials) and not any(
        trial.run().problems for trial in trials
    ):
        raise pytest.UsageError("no fault can be tried: the scenarios reach no such point")
    for each in filter(lambda each: each.unread, surveys):
        warnings.warn(unread_warning(each.subject.path, each.unread), stacklevel=1)
    for trial in trials:
        scenario, variant = by_path[trial.subject.path], trial.subject.variant
        name = f"{scenario.name}{f'~{variant + 1}' * bool(variant)}[{trial.point}]"
        assert scenario.parent
        items.append(PointItem.from_parent(scenario.parent, name=name, trial=trial))
    return items


def with_points(items: list[pytest.Item], config: pytest.Config) -> list[pytest.Item]:
    """Every worker of pytest-xdist finds the same points, because a run repeats exactly."""
    scenarios = [item for item in items if isinstance(item, ScenarioItem)]
    if not scenarios:
        raise pytest.UsageError("--nimbus-sweep found no scenario files")
    config.add_cleanup(judges.close)
    try:
        points = _points_of(scenarios, config)
    except NimbusError as error:
        raise pytest.UsageError(str(error)) from None
    return [*(item for item in items if not isinstance(item, ScenarioItem)), *points]
