from hypothesis import given, settings
from hypothesis import strategies as st

from nimbus_emu.language.scenario_yaml import as_further_steps, as_yaml

PIECES = [*" #,:?-'\"[]{}&*!|>%@`\\\n\t\x85\xa0\u2028\ufeff=~.a1é🙂", "---", "no", "null", "<<"]
TEXTS = st.lists(st.sampled_from(PIECES), max_size=4).map("".join) | st.text(max_size=4)
VALUES = TEXTS | st.sampled_from([None, True, -3, 1.5, [1], {}])


@settings(max_examples=300, deadline=None, derandomize=True)
@given(VALUES)
def test_steps_are_written_as_pyyaml_writes_them(value):
    steps = [{"wait": value}, {"name": "a", "turn": {"say": value, "on": {"reply": value}}}]
    assert "steps:\n" + as_further_steps(steps) == as_yaml({"steps": steps})
