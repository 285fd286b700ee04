"""Anthropic's Messages API. The turn is always a call of the tool `orch_turn`."""

from collections.abc import Iterator

from nimbus_model.firmware.provider import wire
from nimbus_model.firmware.provider.wire import TURN_TOOL, ProviderAnswer, Question, ToolUse, Wire
from nimbus_model.firmware.util import json

_MAX_TOKENS = 8192


def text_of_blocks(blocks: list[json.Json]) -> str:
    return "".join(json.text(each, "text") for each in blocks if json.text(each, "type") == "text")


def _call(use: ToolUse) -> json.Object:
    arguments = json.parse(use.arguments.encode())
    given = json.copy(arguments) if isinstance(arguments, dict) else {}
    return {"type": "tool_use", "id": use.id, "name": use.name, "input": given}


def _result(use: ToolUse) -> json.Object:
    outcome = {"content": use.result, "is_error": use.has_failed}
    return {"type": "tool_result", "tool_use_id": use.id, **outcome}


def _messages(question: Question) -> Iterator[json.Object]:
    yield {"role": "user", "content": question.input}
    for uses in question.rounds:
        yield {"role": "assistant", "content": list(map(_call, uses))}
        yield {"role": "user", "content": list(map(_result, uses))}


def _write(question: Question, is_plain: bool) -> json.Object:
    request: json.Object = {
        "max_tokens": _MAX_TOKENS,
        "system": question.instructions,
        "messages": list(_messages(question)),
    }
    if question.wants_turn:
        request["tools"] = list(wire.offered_tools(question, "input_schema"))
    if question.wants_turn and not is_plain:
        may_choose = question.tools and not question.must_finish
        request["tool_choice"] = (
            {"type": "any"} if may_choose else {"type": "tool", "name": TURN_TOOL}
        )
    return request


def _judge(stop_reason: str) -> str:
    if stop_reason in ("end_turn", "tool_use", "stop_sequence"):
        return ""
    return wire.REFUSED if stop_reason == "refusal" else wire.INCOMPLETE


def _read(response: json.Json) -> ProviderAnswer:
    if problem := _judge(json.text(response, "stop_reason")):
        return wire.failed(problem)
    answer, blocks = ProviderAnswer(), json.items(response, "content")
    for block in blocks:
        if json.text(block, "type") == "tool_use":
            arguments = json.dump(json.copy(block.get("input"))).decode()
            answer.take_call(json.text(block, "id"), json.text(block, "name"), arguments)
    if answer.is_empty and any(json.text(block, "type") == "text" for block in blocks):
        answer.take_text(text_of_blocks(blocks))
    answer.take_usage(response, "input_tokens", "output_tokens")
    return answer


def _read_event(event: json.Json, answer: ProviderAnswer) -> str:
    kind, delta = json.text(event, "type"), json.get(event, "delta")
    if kind in ("message_delta", "error"):
        answer.fail(_judge(json.text(delta, "stop_reason")))
    answer.has_content |= kind == "message_stop"
    holder = json.get(event, "message") if kind == "message_start" else event
    answer.take_usage(holder, "input_tokens", "output_tokens")
    return json.text(delta, "text") if json.text(delta, "type") == "text_delta" else ""


ANTHROPIC = Wire(
    "/v1/messages", _write, _read, _read_event, has_plain_form=True, highest_temperature=1
)
