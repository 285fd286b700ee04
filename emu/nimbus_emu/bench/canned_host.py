"""Answers for one host of a scenario's `services`."""

from collections import Counter
from collections.abc import Iterator, Sequence
from difflib import SequenceMatcher
from functools import partial
from urllib.parse import parse_qsl, unquote

from nimbus_emu.bench.checks import show
from nimbus_emu.language.canned import Canned
from nimbus_emu.language.matching import find_mismatch
from nimbus_emu.services.ledger import Refusal
from nimbus_emu.services.network import Network
from nimbus_emu.services.service import Service
from nimbus_emu.wire.http import Call, Handler, Request, Response


def _response(entry: Canned) -> Response:
    if entry.has("json_"):
        response = Response.of(entry.json_, entry.status)
    else:
        kind = {"content-type": "text/plain; charset=utf-8"} if entry.text else {}
        response = Response(entry.status, (entry.text or "").encode(), kind)
    response.headers |= {name.lower(): value for name, value in entry.headers.items()}
    return response


class CannedHost(Service):
    def __init__(self, network: Network, host: str, entries: Sequence[Canned]) -> None:
        """Joins the network. On a host that has a stand-in, the entries come before that."""
        super().__init__(network.around)
        self.HOST, self._entries, self._uses = host, entries, Counter[int]()
        self._network, self._delay_us = network, 0
        name = next((name for name, each in network.by_name.items() if host == each.HOST), host)
        if name == host:
            network.by_name[host] = network.handlers[host] = self
        else:
            network.handlers[name] = partial(self._before, network.handlers[name])
        network.named_hosts[host] = name

    @property
    def name(self) -> str:
        return self.HOST

    def answer(self, request: Request) -> Response:
        if (index := self._fitting(request)) is None:
            raise Refusal(404, f"no entry of `services` matches{self._nearest(request)}")
        # The scenario has no spare answer for the retry that a sweep brings on.
        if not self._network.mishaps.sweep_loses_answer:
            self._uses[index] += 1
        self._delay_us = self._entries[index].delay
        return _response(self._entries[index])

    def time_taken_us(self) -> int:
        return self._delay_us

    def unused(self) -> Iterator[Canned]:
        return (each for index, each in enumerate(self._entries) if not self._uses[index])

    def _before(self, stand_in: Handler, call: Call) -> None:
        stand_in(call) if self._fitting(call.request) is None else self(call)

    def _fitting(self, request: Request) -> int | None:
        indices = range(len(self._entries))
        return next((index for index in indices if not self._objection(index, request)), None)

    def _objection(self, index: int, request: Request) -> str:
        entry = self._entries[index]
        path, _, query = entry.target.partition("?")
        if unquote(path) != unquote(request.path):
            return "has another path"
        if entry.method != request.method.lower():
            return "has another method"
        for name, value in parse_qsl(query, keep_blank_values=True):
            if request.query.get(name) != value:
                return f"wants {name}={value} in the query"
        if entry.has("request") and find_mismatch(entry.request, request.content):
            return f"wants the body {show(entry.request)}, not {show(request.content)}"
        if entry.times is not None and self._network.is_off_script:
            return "is kept for the scenario's own steps"
        is_spent = entry.times is not None and self._uses[index] >= entry.times
        return f"has answered its {entry.times} time(s)" if is_spent else ""

    def _nearest(self, request: Request) -> str:
        def likeness(index: int) -> float:
            asked = f"{request.method} {request.target}"[:500]
            return SequenceMatcher(None, str(self._entries[index]), asked).ratio()

        if not self._entries:
            return ""
        index = max(reversed(range(len(self._entries))), key=likeness)
        return f"; the nearest, {self._entries[index]}, {self._objection(index, request)}"
