import base64
import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from nimbus_model.firmware.provider.audio_data import AudioData
from nimbus_model.firmware.provider.wire import wire_name
from tests.support import booted


def lowest_heap(backend, verb, size):
    with booted(backend, files={"out/data.bin": {"size": size}}) as device:
        if verb == "upload":
            device(mcp={"tool": "files.send", "args": {"project": "out", "name": "data.bin"}})
            device(wait="30s", expect={"sent": [{"bytes": size}]})
        else:
            action = {"type": "config", "ttsOn": True, "ttsProv": verb}
            device(mcp={"tool": "device.control", "args": {"action": action}})
            expect = {"sent": [{}, {"bytes": size, "text": "Hello"}]}
            device(turn={"say": "Hello", "speech": {"size": size}, "expect": expect})
        assert device.bench.monitor.most_tls_sessions <= 2
        return device.get("/api/state")["heapMin"]


@pytest.mark.parametrize("verb", ["upload", "mistral", "openai"])
def test_a_megabyte_costs_no_more_internal_heap_than_a_kilobyte(backends, verb):
    small, large = (lowest_heap(backends["native"], verb, size) for size in (1024, 2**20))
    print(f"{verb}: {small - large} bytes more")
    assert small - large < 8000


@settings(max_examples=100)
@given(st.binary(max_size=200), st.integers(1, 9))
def test_base64_is_decoded_wherever_the_pieces_end(audio, size):
    body = json.dumps({"id": "a", "audio_data": base64.encodebytes(audio).decode(), "more": "x"})
    body, pieces = body.replace("/", "\\/").encode(), []
    decoder = AudioData(lambda piece: not pieces.append(piece))
    assert all(decoder.take(body[at : at + size]) for at in range(0, len(body), size))
    assert (b"".join(pieces), decoder.is_complete) == (audio, True)


def test_no_two_tools_share_a_name_on_the_wire():
    names = ["a.b", "a_b", "a-b", "a-.b", "a-_b", "a..b", "a--b"]
    assert len({*map(wire_name, names)}) == len(names)
