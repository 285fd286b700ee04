"""What can go wrong between a service and the device, one request at a time."""

from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial
from typing import Literal

from nimbus_emu.services.service import Service
from nimbus_emu.wire.http import Call, Handler, Response
from nimbus_emu.wire.link import Link
from nimbus_emu.wire.timers import Timers

MishapKind = Literal[
    "dropped", "stalled", "answer_lost", "cut_short", "stalled_body",
    "dripping", "chunked", "huge", "gateway_html", "rate_limited", "server_error",
]  # fmt: skip

_ANSWER_NEVER_ARRIVES = ("answer_lost", "cut_short", "stalled_body")
_DRIP_PIECES = 20
_DRIP_PAUSE_US = 200_000
_HUGE_PADDING = b" " * 300_000
_RETRY_AFTER_S = 3
_IN_THE_SERVICES_PLACE = {
    "gateway_html": Response(
        502, b"<html><body><h1>502 Bad Gateway</h1></body></html>", {"content-type": "text/html"}
    ),
    "rate_limited": replace(
        Response.of({"ok": False, "parameters": {"retry_after": _RETRY_AFTER_S}}, 429),
        headers={"content-type": "application/json", "retry-after": str(_RETRY_AFTER_S)},
    ),
    "server_error": Response.of({"ok": False, "error": {"message": "internal error"}}, 500),
}


@dataclass
class _Plan:
    kind: MishapKind
    times: int
    spared: int


class Mishaps:
    def __init__(self, timers: Timers) -> None:
        self._timers = timers
        self._plans: dict[str, _Plan] = {}
        self._interjected: dict[tuple[str, int], MishapKind] = {}
        self.requests: Counter[str] = Counter()
        self.hosts: set[str] = set()
        self.unmet: set[str] = set()
        # Of the request that is being served.
        self.sweep_loses_answer = False
        # Gets the names of the service and the endpoint, once the request has been counted.
        self.on_request: Callable[[str, str], None] = lambda service, endpoint: None

    def plan(self, endpoint: str, kind: MishapKind, times: int = 1, spared: int = 0) -> None:
        """After `spared` requests, the next `times` meet the mishap."""
        self._plans[endpoint] = _Plan(kind, times, spared)
        self.unmet.add(endpoint)

    def interject(self, endpoint: str, kind: MishapKind, number: int) -> None:
        """That request of `requests` meets the mishap, whatever else is planned."""
        self._interjected = {(endpoint, number): kind}

    def clear(self) -> None:
        self._interjected = {}
        self._plans.clear()

    def serve(self, handler: Handler, service: Service, call: Call) -> None:
        self.hosts.add(service.HOST)
        kind = self._mishap_for(endpoint := service.endpoint_of(call.request))
        self.on_request(service.name, endpoint)
        if kind == "dropped":
            call.hang_up()
        elif kind in _IN_THE_SERVICES_PLACE:
            call.respond(_IN_THE_SERVICES_PLACE[kind])
        elif kind != "stalled":
            call.deliver = partial(self._deliver, kind, call) if kind else None
            handler(call)

    def _mishap_for(self, endpoint: str) -> MishapKind | None:
        self.requests[endpoint] += 1
        kind = self._interjected.get((endpoint, self.requests[endpoint]))
        self.sweep_loses_answer = kind in _ANSWER_NEVER_ARRIVES
        if kind:
            return kind
        plan = self._plans.get(endpoint)
        if not plan or not plan.times:
            return None
        if plan.spared:
            plan.spared -= 1
            return None
        plan.times -= 1
        self.unmet.discard(endpoint)
        return plan.kind

    def _deliver(self, kind: MishapKind, call: Call, link: Link, response: Response) -> None:
        whole = response.to_bytes()
        if kind == "chunked":
            link.send(replace(response, is_chunked=True).to_bytes())
        elif kind == "huge":
            link.send(replace(response, body=response.body + _HUGE_PADDING).to_bytes())
        elif kind == "dripping":
            self._drip(call, link, whole, -(-len(whole) // _DRIP_PIECES))
        elif kind != "answer_lost":
            link.send(whole[: len(whole) - len(response.body) // 2])
        if kind in ("answer_lost", "cut_short"):
            call.hang_up()

    def _drip(self, call: Call, link: Link, rest: bytes, size: int) -> None:
        if rest and call.is_connected:
            link.send(rest[:size])
            later = partial(self._drip, call, link, rest[size:], size)
            self._timers.call_later(_DRIP_PAUSE_US, later)
