"""The `chat` and `bulletin` steps."""

import json
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from nimbus_emu.errors import CheckFailed, Location
from nimbus_emu.runner.bench import Bench
from nimbus_emu.runner.checks import check, show
from nimbus_emu.scenario.chat_steps import Bulletin, Chat, RequestExpect
from nimbus_emu.scenario.values import SECOND
from nimbus_emu.standins.script import BULLETIN_MARKER, Script
from nimbus_emu.standins.streams import Pace
from nimbus_emu.wire.http import Request, Response

# A little over the firmware's own limits for an embedding and a provider call.
_PATIENCE = 180 * SECOND
_BULLETIN_LOG = "cortex: bulletin outcome="


@contextmanager
def _scripted(bench: Bench, script: Script) -> Iterator[None]:
    bench.services.scripts.open.append(script)
    try:
        yield
    finally:
        bench.services.scripts.open.remove(script)


def _check_all(expect: RequestExpect, script: Script, actual: dict[str, Any], at: Location) -> None:
    last = script.questions[-1] if script.questions else None
    actual |= {
        "calls": len(script.questions),
        "prompt": last and last.prompt,
        "input": last and last.input,
        "request": last and last.body,
    }
    for name in filter(expect.has, actual):
        if name in ("prompt", "input", "request") and not last:
            problem = f"there is no {name} to check: the provider was never called"
            raise CheckFailed(problem, (*at, "expect", name))
        check(name.rstrip("_"), getattr(expect, name), actual[name], (*at, "expect"))


def _read(response: Response) -> dict[str, Any]:
    is_stream = response.headers.get("content-type") == "text/event-stream"
    events = response.events if is_stream else []
    objects = [each for each in events or [response.data] if isinstance(each, dict)]
    texts = [each[key] for each in objects for key in ("text", "response") if key in each]
    return {
        "status": response.status,
        "reply": "".join(texts) if texts else None,
        "json_": None if is_stream else response.data,
        "events": events,
        "error": objects[-1].get("error") if objects else response.text,
        "is_whole": bool(objects and objects[-1].keys() & {"done", "response"}),
    }


def run_chat(bench: Bench, step: Chat, at: Location) -> Response | None:
    if step.llm:
        bench.provision()
    script = Script(step.say, ["".join(step.llm)] if step.llm else [], step.delay, is_plain=True)
    script.pace = Pace(step.llm if len(step.llm) > 1 else None, step.gap, step.ends)
    chosen = step.model_dump(include={"model", "temperature"}, exclude_none=True)
    body = json.dumps({"sessionId": step.session, "message": step.say, **chosen}).encode()
    request = Request(
        "POST", "/chat/stream" if step.stream else "/chat", bench.authorisation(), body
    )
    with _scripted(bench, script):
        response = bench.request(
            request,
            _PATIENCE * len(bench.device.provider),
            lambda so_far: len(so_far.events) >= step.leave_after if step.leave_after else False,
        )
        bench.timeline.settle()
    if not response:
        if step.expect.crash:
            return None
        raise CheckFailed(f"{request.target} got no answer", at)
    actual = _read(response) | {"providers": [each.provider for each in script.questions]}
    is_foreseen = step.leave_after or any(map(step.expect.has, ("status", "error", "events")))
    if not actual.pop("is_whole") and not is_foreseen:
        raise CheckFailed(
            f"no whole answer: HTTP {response.status}, {show(actual['error'])}\n"
            "If that is intended, expect that `error`.",
            at,
        )
    _check_all(step.expect, script, actual, at)
    return response


def run_bulletin(bench: Bench, step: Bulletin, at: Location) -> None:
    lines, script = bench.monitor.lines, Script(BULLETIN_MARKER, [], 0, is_plain=True)
    script.answers = [] if step.llm is None else [step.llm]
    start, outcome = len(lines), ""

    def has_ended() -> bool:
        nonlocal start, outcome
        for line in lines[start:]:
            outcome = outcome or (line.text.partition(_BULLETIN_LOG)[2] if line.is_log else "")
        start = len(lines)
        return bool(outcome)

    with _scripted(bench, script):
        state = bench.request(Request("GET", "/api/cortex", bench.authorisation()))
        match state and state.data:
            case {"settings": {"cortexOn": True, "cortexInterval": int(interval_s)}}:
                patience = interval_s * SECOND + _PATIENCE * len(bench.device.provider)
            case _:
                raise CheckFailed("the cortex is off; set `device.settings.cortexOn`", at)
        if step.refresh:
            bench.request(Request("POST", "/api/cortex?op=refresh", bench.authorisation()))
        if not bench.timeline.wait(has_ended, patience):
            raise CheckFailed(f"no bulletin was made in {patience // SECOND} s", at)
    check("outcome", step.expect.outcome, outcome, (*at, "expect"))
    _check_all(step.expect, script, {}, at)
