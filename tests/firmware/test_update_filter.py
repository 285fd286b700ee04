import json

from hypothesis import given, settings
from hypothesis import strategies as st

from nimbus_model.firmware.agent.update_filter import filter_update

values = st.recursive(
    st.none() | st.integers() | st.text(max_size=5),
    lambda inner: (
        st.lists(inner, max_size=3)
        | st.dictionaries(st.sampled_from(["text", "rich_message", "blocks", '"]}']), inner)
    ),
)


@settings(derandomize=True, max_examples=150, deadline=None)
@given(values, st.integers(min_value=0))
def test_an_update_keeps_its_id_wherever_it_is_cut(message, lost):
    start = b'{"ok":true,"result":[{"update_id":7,'
    rest = f'"message":{json.dumps(message)}}}]}}'.encode()
    kept = rest[: len(rest) - lost % (len(rest) + 1)]
    filtered = json.loads(filter_update(start + kept, is_cut=kept != rest))
    assert filtered["result"][0]["update_id"] == 7
