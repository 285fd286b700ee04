"""Turns a provider's whole answer into the server-sent events that it would stream."""

import json
import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from typing import Any

from nimbus_emu.wire.http import Call, Response, chunk
from nimbus_emu.wire.link import Link
from nimbus_emu.wire.timers import Timers

Body = dict[str, Any]
# From the whole answer and its pieces to bursts of events: the opening, each piece, the ending.
Format = Callable[[Body, list[str]], Iterator[list[Body | str]]]


@dataclass
class Pace:
    # The words of the answer, unless given.
    pieces: list[str] | None = None
    gap_us: int = 50_000
    # `dropped` and `stalled` leave the ending out.
    ending: str = "done"


def responses_events(whole: Body, pieces: list[str]) -> Iterator[list[Body | str]]:
    item, place = whole["output"][-1], {"output_index": 0, "content_index": 0}
    kind, place["item_id"] = item["content"][0]["type"], item["id"]
    empty = {"type": kind, "text": "", "refusal": "", "annotations": []}
    begun: Body = {**whole, "status": "in_progress", "output": [], "usage": None}
    yield [
        {"type": "response.created", "response": begun},
        {"type": "response.output_item.added", **place, "item": {**item, "content": []}},
        {"type": "response.content_part.added", **place, "part": empty},
    ]
    for piece in pieces:
        yield [{"type": f"response.{kind}.delta", **place, "delta": piece, "logprobs": []}]
    yield [
        {"type": "response.output_item.done", **place, "item": item},
        {"type": f"response.{whole['status']}", "response": whole},
    ]


def messages_events(whole: Body, pieces: list[str]) -> Iterator[list[Body | str]]:
    usage = whole["usage"]
    begun: Body = {
        **whole,
        "content": [],
        "stop_reason": None,
        "usage": {**usage, "output_tokens": 1},
    }
    yield [
        {"type": "message_start", "message": begun},
        {"type": "content_block_start", "index": 0, "content_block": {"type": "text", "text": ""}},
        {"type": "ping"},
    ]
    for piece in pieces:
        delta = {"type": "text_delta", "text": piece}
        yield [{"type": "content_block_delta", "index": 0, "delta": delta}]
    stop = {"stop_reason": whole["stop_reason"], "stop_sequence": None}
    yield [
        {"type": "content_block_stop", "index": 0},
        {
            "type": "message_delta",
            "delta": stop,
            "usage": {"output_tokens": usage["output_tokens"]},
        },
        {"type": "message_stop"},
    ]


def completions_events(whole: Body, pieces: list[str]) -> Iterator[list[Body | str]]:
    choice, base = whole["choices"][0], {**whole, "object": "chat.completion.chunk", "usage": None}

    def part(delta: Body, reason: str | None = None) -> Body:
        return {**base, "choices": [{"index": 0, "delta": delta, "finish_reason": reason}]}

    yield [part({"role": "assistant", "content": ""})]
    for piece in pieces:
        yield [part({"refusal" if "refusal" in choice["message"] else "content": piece})]
    counted: Body = {**base, "choices": [], "usage": whole.get("usage")}
    yield [part({}, choice["finish_reason"]), counted, "[DONE]"]


def _encoded(event: Body | str) -> bytes:
    if isinstance(event, str):
        return f"data: {event}\n\n".encode()
    name = f"event: {event['type']}\n" if "type" in event else ""
    return f"{name}data: {json.dumps(event)}\n\n".encode()


class Stream:
    def __init__(self, timers: Timers, call: Call, pace: Pace) -> None:
        self._timers, self._call, self._pace = timers, call, pace
        self._bursts: list[bytes] = []

    def respond(self, events_of: Format, whole: Body, text: str) -> None:
        pieces = self._pace.pieces or re.findall(r"\s*\S+|\s+", text)
        self._bursts = [b"".join(map(_encoded, burst)) for burst in events_of(whole, pieces)]
        # A network fault has its own way to deliver.
        self._call.deliver = self._call.deliver or self._begin
        headers = {"content-type": "text/event-stream"}
        self._call.respond(Response(200, b"".join(self._bursts), headers, is_chunked=True))

    def _begin(self, link: Link, response: Response) -> None:
        link.send(response.head())
        self._send(link, 0)

    def _send(self, link: Link, index: int) -> None:
        call, pace = self._call, self._pace
        if not call.is_connected:
            return
        if index < len(self._bursts) - 1:
            link.send(chunk(self._bursts[index]))
            self._timers.call_later(pace.gap_us, partial(self._send, link, index + 1))
        elif pace.ending != "stalled":
            if pace.ending != "dropped":
                link.send(chunk(self._bursts[index]) + chunk(b""))
            if pace.ending == "dropped" or not call.keep_alive:
                call.hang_up()
