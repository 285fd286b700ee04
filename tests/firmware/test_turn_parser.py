import json
from contextlib import ExitStack

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from nimbus_emu.language.matching import find_mismatch, is_equal
from nimbus_emu.wire.http import Request
from tests.support import CORPUS, booted, needs_corpus

KEYS = [
    *("reply", "memory", "ask", "device", "mem_write", "mem_query", "session_ops", "scratchpad"),
    *("spawn", "await", "content", "importance", "permanent", "ttl", "op", "task", "provider"),
    *("attach", "active", "short", "long", "type", "mode", "r", "sfxVol", "devName", "reboot"),
]
WORDS = ["spawn", "tell", "days", "led", "config", "lights", "tts", "off", " a ", "", "É", "apiKEY"]
ODD_TOKENS = [
    *("01", "-", "-0", "1.", ".5", "1e", "1E+2", "1e999", "-1e999", "1e-999", "NaN", "Infinity"),
    *("0.1234567890123456789", "9007199254740993", "1" * 63, "1" * 64, "tru", "nullx", "'a'"),
    *(r'"\u0000x"', r'"\ud800"', r'"\udc00\ud800"', r'"\ud83d\ude00"', r'"\ud83d\u0041"'),
    *(r'"\u12"', r'"\u+123"', r'"\x41"', r'"\/"', r'"\\u0000"', '"a\nb\x7f"', '"\x00"', "\ufeff1"),
]

texts = (
    st.sampled_from(WORDS)
    | st.text(max_size=5)
    | st.builds(
        lambda letter, count: letter * count,
        st.sampled_from("aé€😀"),
        st.sampled_from([9, 81, 401, 1201]),
    )
)
scalars = st.one_of(
    (texts | st.booleans() | st.none() | st.integers() | st.floats(-2, 2)).map(json.dumps),
    texts.map(lambda text: json.dumps(text, ensure_ascii=False)),
)


def objects(values, lead=""):
    members = st.lists(st.tuples(st.sampled_from(KEYS), values), min_size=1, max_size=6)
    return members.map(lambda pairs: "{" + lead + ",".join(f'"{k}": {v}' for k, v in pairs) + "}")


def arrays(values):
    return st.lists(values, max_size=9).map(lambda items: f"[{','.join(items)}]")


REQUIRED = '"reply":"r","memory":"m","ask":"a",'
leads = st.sampled_from(
    ["", '"content":"c",', '"op":"spawn",', '"type":"led",', '"type":"config",']
)
items = scalars | leads.flatmap(lambda lead: objects(scalars | arrays(scalars), lead))
turns = objects(items | arrays(items), REQUIRED).map(str.encode)
damaged = st.builds(
    lambda turn, at, junk, cut: turn[: at % len(turn)] + junk + turn[at % len(turn) + cut :],
    turns,
    st.integers(0, 4000),
    st.binary(max_size=3) | st.sampled_from(ODD_TOKENS).map(str.encode),
    st.integers(0, 2),
)


@pytest.fixture(scope="module")
def parsers(backends):
    def parser(bench):
        headers = bench.authorisation()
        return lambda text: bench.request(Request("POST", "/api/test/parse", headers, text)).data

    with ExitStack() as stack:
        yield {
            name: parser(stack.enter_context(booted(each)).bench) for name, each in backends.items()
        }


def assert_agreement(parsers, text):
    model, native = parsers["model"](text), parsers["native"](text)
    assert "ok" in model
    assert is_equal(model, native), (model, native)


@settings(max_examples=600)
@given(turns | damaged)
def test_both_parsers_agree(parsers, text):
    assert_agreement(parsers, text)


@pytest.mark.parametrize("token", ODD_TOKENS)
def test_both_parsers_agree_where_their_libraries_do_not(parsers, token):
    write = f'"mem_write":[{{"content":"c","importance":{token}}},{{"content":{token}}}]'
    for text in (token, f"{{{REQUIRED}{write}}}", f"{{{REQUIRED}{token}:1}}"):
        assert_agreement(parsers, text.encode())


@pytest.mark.parametrize(("depth", "ok"), [(9, True), (10, False), (60_000, False)])
def test_depth_is_checked_before_parsing(parsers, target, depth, ok):
    text = f'{{{REQUIRED}"x":{"[" * depth}{"]" * depth}}} [[[[[[[[[[[['
    assert parsers[target](text.encode())["ok"] is ok


@needs_corpus
def test_cases_of_the_released_parser(parsers, target):
    cases = [json.loads(line) for line in (CORPUS / "turn-cases.jsonl").read_text().splitlines()]
    wrong = {
        case["name"]: mismatch
        for case in cases
        if (mismatch := find_mismatch(case["expect"], parsers[target](case["input"].encode())))
    }
    assert cases
    assert wrong == {}
