"""The `http`, `mcp` and `serial` steps."""

import json
from typing import Any, NamedTuple
from urllib.parse import quote, urlencode

from nimbus_emu.errors import CheckFailed, Location
from nimbus_emu.runner.bench import Bench
from nimbus_emu.runner.checks import check, show
from nimbus_emu.scenario.expectations import is_positive
from nimbus_emu.scenario.matching import find_mismatch
from nimbus_emu.scenario.request_steps import Http, Mcp, Serial
from nimbus_emu.scenario.step_basics import OWNER
from nimbus_emu.standins.services import chat_id_of
from nimbus_emu.standins.telegram_messages import Party
from nimbus_emu.wire.http import Request, Response

_JSON = {"content-type": "application/json"}


class ToolAnswer(NamedTuple):
    text: str
    is_error: bool
    error_type: str = ""


def _request_for(bench: Bench, step: Http) -> Request:
    given = {name.lower(): value for name, value in step.headers.items()}
    if step.has("token"):
        headers = {} if step.token is None else {"x-nimbus-token": step.token}
    else:
        headers = {} if "authorization" in given else bench.authorisation()
    body = step.body or ""
    if step.has("json_"):
        body, headers = json.dumps(step.json_, ensure_ascii=False), headers | _JSON
    elif step.form is not None:
        body = urlencode(step.form)
        headers |= {"content-type": "application/x-www-form-urlencoded"}
    target = quote(getattr(step, step.method), safe="/?&=%+:@,;")
    return Request(step.method.upper(), target, headers | given, body.encode())


def run_http(bench: Bench, step: Http, at: Location) -> Response | None:
    expect, request = step.expect, _request_for(bench, step)
    response, at = bench.request(request), (*at, "expect")
    if not response:
        if expect.crash and not {"status", "json_", "text"} & expect.model_fields_set:
            return None
        raise CheckFailed(f"{request.method} {request.target} got no answer", at[:-1])
    status = expect.status if expect.has("status") else {"min": 200, "max": 299}
    if find_mismatch(status, response.status):
        wanted = show(status) if expect.has("status") else "2xx"
        raise CheckFailed(
            f"status is not as expected\nexpected: {wanted}\n"
            f"actual:   {response.status}\nbody:     {show(response.data)}",
            (*at, "status"),
        )
    if expect.has("json_"):
        check("json", expect.json_, response.data, at)
    if expect.has("text"):
        check("text", expect.text, response.text, at)
    return response


def _tool_answer(response: Response | None) -> ToolAnswer | None:
    match response and response.data:
        case {"result": {"structuredContent": {"error": str(text), "error_type": str(kind)}}} if (
            kind
        ):
            return ToolAnswer(text, True, kind)
        case {"result": {"content": [{"text": str(text)}], "isError": bool(is_error)}}:
            return ToolAnswer(text, is_error)
        case {"error": {"message": str(text)}} | {"error": str(text)}:
            return ToolAnswer(text, is_error=True)
    return None


def run_mcp(bench: Bench, step: Mcp, at: Location) -> ToolAnswer | None:
    bench.provision()
    call = {"name": step.tool, "arguments": step.args}
    body = json.dumps({"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": call})
    acting = {} if step.sender == OWNER else {"x-nimbus-as-chat": str(chat_id_of(step.sender))}
    bench.services.telegram.join(Party(chat_id_of(step.sender), step.sender))
    response = bench.request(
        Request("POST", "/mcp", bench.authorisation() | _JSON | acting, body.encode())
    )
    expect, answer = step.expect, _tool_answer(response)
    if not answer:
        if (
            not response
            and expect.crash
            and not {"text", "json_", "error"} & expect.model_fields_set
        ):
            return None
        raise CheckFailed(f"/mcp gave no tool result: {show(response and response.data)}", at)
    if (
        answer.is_error
        and not expect.has("error")
        and not expect.error_type
        and not is_positive(expect.text)
    ):
        raise CheckFailed(f"{step.tool} failed: {show(answer.text)}", at)
    actual: dict[str, Any] = {
        "text": answer.text,
        "error": answer.is_error,
        "error_type": answer.error_type,
        "json_": Response(body=answer.text.encode()).data,
    }
    for name in filter(expect.has, actual):
        check(name.rstrip("_"), getattr(expect, name), actual[name], (*at, "expect"))
    return answer


def run_serial(bench: Bench, step: Serial, at: Location) -> str:
    monitor, expect, start = bench.monitor, step.expect, len(bench.monitor.lines)
    awaited = expect.matcher("contains", "matches")

    def answer() -> str:
        return "\n".join(line.text for line in monitor.lines[start:] if not line.is_log)

    def is_answered() -> bool:
        if awaited:
            return not find_mismatch(awaited, monitor.text_since(start))
        return bool(answer()) or step.send is None

    if step.send is not None:
        bench.send_line(step.send)
    bench.timeline.wait(is_answered, step.timeout)
    bench.timeline.settle()
    if expect.has("equals"):
        check("equals", expect.equals, answer(), (*at, "expect"))
    if matcher := expect.matcher("contains", "not_contains", "matches", "length"):
        check("expect", matcher, monitor.text_since(start), at)
    return monitor.text_since(start)
