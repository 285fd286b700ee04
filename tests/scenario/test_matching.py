import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st

from nimbus_emu.language.matching import find_mismatch


@pytest.mark.parametrize(
    ("expected", "passing", "failing"),
    [
        ("a", "a", "ab"),
        (None, None, ""),
        (1, 1.0, True),
        (False, False, 0),
        ({"a": 1}, {"a": 1, "b": 2}, {"b": 1}),
        ({"a": None}, {"a": None}, {}),
        ([{"a": 1}], [{"a": 1, "b": 2}], [{"a": 1}, {"a": 1}]),
        ({"equals": {"a": 1}}, {"a": 1}, {"a": 1, "b": 2}),
        ({"contains": ["a", "b"]}, "ba", "a"),
        ({"contains": "a"}, "a", None),
        ({"contains": {"id": 2}}, [{"id": 1}, {"id": 2}], [{"id": 1}]),
        ({"not_contains": ["a", "b"]}, "c", "b"),
        ({"not_contains": "key"}, {"a": ["b"]}, {"a": [{"b": "my key"}]}),
        ({"a": {"not_contains": "x"}}, {"a": ""}, {}),
        ({"matches": "^a+$"}, "aa", "ab"),
        ({"min": 2, "max": 3}, 2, 4),
        ({"min": 1}, 1, "5"),
        ({"length": 2}, "éé", "abc"),
        ({"length": {"max": 1}}, [], 0),
    ],
)
def test_each_form_can_pass_and_fail(expected, passing, failing):
    assert find_mismatch(expected, passing) is None
    assert find_mismatch(expected, failing) is not None


def test_a_mismatch_names_its_path():
    assert find_mismatch({"a": [1, {"b": 2}]}, {"a": [1, {"b": 3}]}).at == ("a", 1, "b")


WORDS = st.sampled_from(["a", "b", "ab", "1", "true"])
SCALARS = WORDS | st.integers(0, 2) | st.booleans()
DATA = st.recursive(
    SCALARS | st.none(),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(WORDS, inner, max_size=3),
    max_leaves=6,
)


def passes(expected, actual):
    return find_mismatch(expected, actual) is None


@settings(max_examples=400)
@given(DATA, DATA)
def test_contains_and_its_negation_never_both_pass(needle, actual):
    assume(needle != [])
    found = passes({"contains": needle}, actual), passes({"not_contains": needle}, actual)
    assert not all(found)
    assert any(found) or isinstance(needle, list)


@settings(max_examples=200)
@given(WORDS, st.integers(0, 3), DATA)
def test_no_other_matcher_passes_with_its_negation(word, bound, actual):
    for matcher, negation in (
        ({"min": bound}, {"max": bound - 1}),
        ({"length": {"min": bound}}, {"length": {"max": bound - 1}}),
        ({"length": bound}, {"length": bound + 1}),
        ({"matches": word}, {"matches": rf"\A(?!.*{word})"}),
        ({"equals": word}, {"not_contains": word}),
    ):
        assert not (passes(matcher, actual) and passes(negation, actual))
