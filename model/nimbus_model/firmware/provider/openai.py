"""OpenAI's Responses API."""

from collections.abc import Iterator

from nimbus_model.firmware.provider import wire
from nimbus_model.firmware.provider.wire import TURN_TOOL, ProviderAnswer, Question, Wire
from nimbus_model.firmware.util import json


def _items(question: Question) -> Iterator[json.Object]:
    yield {"role": "user", "content": question.input}
    for uses in question.rounds:
        for use in uses:
            call = {"call_id": use.id, "name": use.name, "arguments": use.arguments}
            yield {"type": "function_call", **call}
        for use in uses:
            yield {"type": "function_call_output", "call_id": use.id, "output": use.result}


def _write(question: Question, is_plain: bool) -> json.Object:
    request: json.Object = {
        "instructions": question.instructions,
        "input": list(_items(question)) if question.rounds else question.input,
        "store": False,
    }
    if question.tools:
        request["tools"] = [
            {"type": "function", **tool, "strict": tool["name"] == TURN_TOOL}
            for tool in wire.offered_tools(question, "parameters")
        ]
        forced = {"type": "function", "name": TURN_TOOL}
        request["tool_choice"] = forced if question.must_finish else "required"
    elif question.wants_turn:
        request["text"] = {"format": {"type": "json_schema", **wire.turn_format()}}
    return request


def _read(response: json.Json) -> ProviderAnswer:
    if json.text(response, "status") != "completed":
        return wire.failed(wire.INCOMPLETE)
    answer, last = ProviderAnswer(), None
    for item in json.items(response, "output"):
        if json.text(item, "type") == "function_call":
            answer.take_call(*(json.text(item, key) for key in ("call_id", "name", "arguments")))
        elif json.text(item, "type") == "message":
            last = [last, *json.items(item, "content")][-1]
    if json.text(last, "type") == "refusal":
        return wire.failed(wire.REFUSED)
    if answer.is_empty and isinstance(json.get(last, "text"), str):
        answer.take_text(json.text(last, "text"))
    answer.take_usage(response, "input_tokens", "output_tokens")
    return answer


def _read_event(event: json.Json, answer: ProviderAnswer) -> str:
    kind = json.text(event, "type")
    if kind == "response.refusal.delta":
        answer.fail(wire.REFUSED)
    if kind in ("response.incomplete", "response.failed", "error"):
        answer.fail(wire.INCOMPLETE)
    answer.has_content |= kind == "response.completed"
    answer.take_usage(json.get(event, "response"), "input_tokens", "output_tokens")
    return json.text(event, "delta") if kind == "response.output_text.delta" else ""


OPENAI = Wire("/v1/responses", _write, _read, _read_event, has_plain_form=False)
