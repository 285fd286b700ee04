import pytest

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
