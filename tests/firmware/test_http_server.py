import re
from types import SimpleNamespace

import pytest

from nimbus_emu.wire.http import ClientCall, Request
from tests.support import ROOT, booted

SOURCES = "".join(path.read_text() for path in (ROOT / "idf_component/core/web").glob("*.cpp"))
ROUTES = [("GET", "/"), *re.findall(r'router\.\w+\(\s*"([A-Z]+)",\s*"([^"]+)"', SOURCES)]
BAD_REQUESTS = {
    "garbage": (b"\x16\x03\x01 not HTTP\r\n\r\n", 400),
    "bad length": (b"POST /mcp HTTP/1.1\r\nContent-Length: -5\r\n\r\n", 400),
    "huge declared body": (b"POST /mcp HTTP/1.1\r\nContent-Length: 99999999\r\n\r\n", 413),
    "huge chunked body": (
        b"POST /mcp HTTP/1.1\r\nTransfer-Encoding: chunked\r\n\r\n30000\r\n" + bytes(0x30000),
        413,
    ),
    "huge headers": (b"GET / HTTP/1.1\r\n" + b"A: b\r\n" * 4000 + b"\r\n", 413),
    "huge path": (b"GET /" + b"a" * 3000 + b" HTTP/1.1\r\n\r\n", 413),
    "stalled headers": (b"GET /api/state HTTP/1.1\r\nHost", 408),
    "stalled body": (b"POST /mcp HTTP/1.1\r\nContent-Length: 9\r\n\r\n{", 408),
}


def test_every_route_needs_the_right_token(backend):
    assert len(ROUTES) > 25
    with booted(backend) as device:
        token = device.bench.token
        wrong = [{}, {"x-nimbus-token": token[:-1]}, {"authorization": f"Bearer {token[::-1]}"}]
        for method, path in ROUTES:
            for headers in wrong:
                assert device.bench.request(Request(method, path, headers)).status == 401, path
            right = Request(method, path, {"authorization": f"bearer {token}"})
            assert device.bench.request(right).status not in (401, 405), path


@pytest.mark.parametrize("case", BAD_REQUESTS)
def test_bad_requests_on_every_connection_are_refused_while_a_turn_goes_on(backend, case):
    raw, status = BAD_REQUESTS[case]
    with booted(backend) as device:
        calls = [ClientCall() for _ in range(4)]
        for call in calls:
            device.bench.target.connect(call).send(raw)
        device(turn={"say": "Still there?", "delay": "2s", "expect": {"reply": "Still there?"}})
        device(wait="5s")
        assert [call.response.status for call in calls] == [status] * 4
        assert device.get("/api/state")["heapMin"] > 50_000


def test_a_client_that_expects_100_is_asked_once_for_its_body(backend):
    heard = []
    with booted(backend) as device:
        link = device.bench.target.connect(SimpleNamespace(received=heard.append, closed=list))
        headers = {**device.bench.authorisation(), "expect": "100-Continue"}
        request = Request("POST", "/api/orch", headers, b"mcpOn=1").to_bytes()
        for piece in (request[:-7], request[-7:-3]):
            link.send(piece)
            device(wait="1s")
            assert b"".join(heard) == b"HTTP/1.1 100 Continue\r\n\r\n"
        link.send(request[-3:])
        device(wait="1s")
    call = ClientCall()
    call.received(b"".join(heard))
    assert (call.response.status, call.response.data) == (200, {"ok": True})
