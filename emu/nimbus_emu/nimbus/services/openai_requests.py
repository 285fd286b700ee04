"""What OpenAI checks in a request to Responses."""

from typing import Any

from nimbus_emu.nimbus.services.provider import (
    NAME,
    Body,
    check_model,
    check_parameters,
    check_tool_name,
    objects,
    text_of,
)
from nimbus_emu.nimbus.services.schema_cache import once_for_each_schema
from nimbus_emu.nimbus.services.script import TURN_TOOL, Question
from nimbus_emu.nimbus.services.strict_schema import find_violation
from nimbus_emu.services.ledger import Foreseen, Refusal

_OPTIONAL = {
    *("instructions", "text", "store", "max_output_tokens", "reasoning", "temperature", "top_p"),
    *("metadata", "tools", "tool_choice", "parallel_tool_calls", "user", "previous_response_id"),
    *("include", "truncation", "stream", "background", "service_tier"),
}


_violation = once_for_each_schema(find_violation)


def checked_schema(holder: Any, key: str = "schema") -> Body:
    """From an object with `name`, `strict` and the schema."""
    match holder:
        case {"name": str(name), **rest} if isinstance(schema := rest.get(key), dict):
            if not NAME.fullmatch(name):
                raise Refusal(400, "Invalid 'text.format.name'.", "invalid_value")
            if rest.get("strict") and (violation := _violation(schema)):
                problem = f"Invalid schema for '{name}': {violation}."
                raise Refusal(400, problem, "invalid_json_schema")
            return schema
    raise Refusal(400, f"A format needs 'name' and '{key}'.", "missing_required_parameter")


def take_functions(question: Question, functions: list[Body], forced: Any) -> None:
    for function in functions:
        name = check_tool_name(function.get("name"))
        schema = checked_schema({"parameters": {}, **function}, "parameters")
        if name == TURN_TOOL:
            question.schema, question.wants_call = schema, True
        elif forced != TURN_TOOL:
            question.tools.append(name)


def _tool_results(items: list[Body]) -> list[str]:
    calls, outputs = (
        {str(item.get("call_id")): item for item in items if item.get("type") == kind}
        for kind in ("function_call", "function_call_output")
    )
    if unanswered := calls.keys() - outputs.keys():
        raise Refusal(400, f"No tool output found for function call {min(unanswered)}.")
    if unasked := outputs.keys() - calls.keys():
        raise Refusal(400, f"No tool call found for the output with call_id {min(unasked)}.")
    for call in calls.values():
        check_tool_name(call.get("name"))
    return [text_of(output.get("output")) for output in outputs.values()]


def question_of(body: Body) -> Question:
    check_parameters(body, ("model", "input"), _OPTIONAL)
    check_model(body, r"gpt-|o[0-9]", is_for_sub_agent=bool(body.get("background")))
    reasons = body.get("reasoning") != {"effort": "none"}
    if "temperature" in body and str(body["model"]).startswith("gpt-6") and reasons:
        problem = "Unsupported parameter: 'temperature' is not supported with this model."
        raise Foreseen(400, problem, "unsupported_parameter")
    if body.get("previous_response_id"):
        raise Refusal(400, "Previous response not found.", "previous_response_not_found")
    given = body["input"]
    items = [{"content": given}] if isinstance(given, str) else objects(given, "input")
    said = [text_of(item["content"]) for item in items if "content" in item]
    if not said:
        raise Refusal(400, "Invalid 'input': expected text or messages.", "invalid_type")
    question = Question("openai", str(body.get("instructions") or ""), said[-1], None, body)
    question.tool_results = _tool_results(items)
    match body.get("text"):
        case {"format": {"type": "json_schema"} as asked}:
            question.schema = checked_schema(asked)
    tools, choice = objects(body.get("tools", []), "tools"), body.get("tool_choice")
    functions = [tool for tool in tools if tool.get("type") == "function"]
    take_functions(question, functions, isinstance(choice, dict) and choice.get("name"))
    return question
