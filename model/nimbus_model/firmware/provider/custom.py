"""Chat Completions, which most other hosts offer."""

from collections.abc import Iterator

from nimbus_model.firmware.provider import wire
from nimbus_model.firmware.provider.wire import TURN_TOOL, ProviderAnswer, Question, ToolUse, Wire
from nimbus_model.firmware.util import json
from nimbus_model.firmware.util.assets import json_asset, prompt_text


def _call(use: ToolUse) -> json.Object:
    function = {"name": use.name, "arguments": use.arguments}
    return {"id": use.id, "type": "function", "function": function}


def _messages(system: str, question: Question) -> Iterator[json.Object]:
    yield {"role": "system", "content": system}
    yield {"role": "user", "content": question.input}
    for uses in question.rounds:
        yield {"role": "assistant", "content": None, "tool_calls": list(map(_call, uses))}
        yield from ({"role": "tool", "tool_call_id": use.id, "content": use.result} for use in uses)


def _write(question: Question, is_plain: bool) -> json.Object:
    wants_json, system = question.wants_turn and not question.tools, question.instructions
    if wants_json and is_plain:
        schema = json.dump(json_asset("turn_schema.json")).decode()
        system += f"\n\n{prompt_text('schema')}\n{schema}"
    request: json.Object = {"messages": list(_messages(system, question))}
    if question.listening:
        request["stream_options"] = {"include_usage": True}
    if question.tools:
        offered = wire.offered_tools(question, "parameters")
        request["tools"] = [{"type": "function", "function": tool} for tool in offered]
    if question.tools and not is_plain:
        forced = {"type": "function", "function": {"name": TURN_TOOL}}
        request["tool_choice"] = forced if question.must_finish else "required"
    if wants_json and not is_plain:
        request["response_format"] = {"type": "json_schema", "json_schema": wire.turn_format()}
    return request


def _judge(choice: json.Json, message: json.Json) -> str:
    reason = json.text(choice, "finish_reason")
    if json.text(message, "refusal") or reason == "content_filter":
        return wire.REFUSED
    return wire.INCOMPLETE if reason == "length" else ""


def _read(response: json.Json) -> ProviderAnswer:
    choice = next(iter(json.items(response, "choices")), None)
    if problem := _judge(choice, message := json.get(choice, "message")):
        return wire.failed(problem)
    answer = ProviderAnswer()
    for call in json.items(message, "tool_calls"):
        name, arguments = (json.text(call, "function", key) for key in ("name", "arguments"))
        answer.take_call(json.text(call, "id"), name, arguments)
    if answer.is_empty and isinstance(json.get(message, "content"), str):
        answer.take_text(message["content"])
    answer.take_usage(response, "prompt_tokens", "completion_tokens")
    return answer


def _read_event(event: json.Json, answer: ProviderAnswer) -> str:
    choice = next(iter(json.items(event, "choices")), None)
    answer.fail(_judge(choice, json.get(choice, "delta")))
    answer.has_content |= bool(json.text(choice, "finish_reason"))
    answer.take_usage(event, "prompt_tokens", "completion_tokens")
    return json.text(choice, "delta", "content")


CUSTOM = Wire("/v1/chat/completions", _write, _read, _read_event, has_plain_form=True)
