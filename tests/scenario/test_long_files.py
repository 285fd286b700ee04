"""A long scenario is read in pieces, and must behave as if it were read whole."""

import pytest

from nimbus_emu.bench.suite import load_variants
from nimbus_emu.console import monitor
from nimbus_emu.language import long_source
from nimbus_emu.language.long_steps import LongSteps

TURNS = "".join(
    f"  - turn:\n      say: Hi {n}\n      expect: {{reply: Hi {n}}}\n" for n in range(30)
)
NEXT_LINE = 92


@pytest.fixture(autouse=True)
def short_is_long(monkeypatch):
    monkeypatch.setattr(long_source, "_CHARACTERS_MIN", 500)
    monkeypatch.setattr(long_source, "_PIECE_CHARACTERS", 200)
    monkeypatch.setattr(monitor, "_LINES_REMEMBERED", 20)


def test_every_step_runs_and_a_failure_has_its_line(cli, scenario):
    path = scenario(f"steps:\n{TURNS}  - turn: {{say: Last, expect: {{reply: Other}}}}\n")
    [loaded] = load_variants(path)
    assert isinstance(loaded.scenario.steps, LongSteps)
    assert len(loaded.scenario.steps) == 31
    result = cli("run", path)
    assert result.exit_code == 1
    assert f"case.yaml:{NEXT_LINE}: reply is not as expected" in result.output


def test_a_late_mistake_is_refused_before_anything_runs(cli, scenario):
    result = cli("run", scenario(f"steps:\n{TURNS}  - tunr: {{say: Last}}\n"))
    assert result.exit_code == 2
    assert f"case.yaml:{NEXT_LINE}: unknown key `tunr`" in result.output


def test_a_key_after_the_steps_still_counts(cli, scenario):
    result = cli("run", scenario(f"steps:\n{TURNS}limits: {{heap_floor: 90 KB}}\n"))
    assert result.exit_code == 1
    assert "heap_floor" in result.output


def test_an_anchor_reaches_across_pieces(cli, scenario):
    text = f"steps:\n  - &first {{turn: {{say: One}}}}\n{TURNS}  - *first\n"
    assert cli("run", scenario(text)).exit_code == 0


def test_a_late_step_decides_what_the_scenario_needs(cli, scenario):
    text = f"steps:\n{TURNS}  - card: remove\n"
    [loaded] = load_variants(scenario(text))
    assert "card" in set(loaded.scenario.needs())


def test_verbose_keeps_the_whole_log(cli, scenario):
    assert "]: Hi 0\n" in cli("run", scenario(f"steps:\n{TURNS}"), "-v").output
