"""benchmarks/mutants.toml must keep up with the firmware and the scenarios."""

import pytest

from benchmarks.mutants import FIRMWARE, SCENARIOS, load_mutants


@pytest.mark.parametrize("mutant", load_mutants(), ids=lambda mutant: mutant.name)
def test_a_mutant_fits_its_file_and_names_a_scenario(mutant):
    assert (FIRMWARE / mutant.file).read_text(encoding="utf-8").count(mutant.old) == 1
    assert mutant.new != mutant.old
    assert (SCENARIOS / mutant.scenario).is_file()
