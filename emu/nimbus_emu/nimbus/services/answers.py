"""Completes a scripted turn to the schema that the device sent, as a real provider's would be."""

import difflib
import json
from typing import Any

import fastjsonschema

from nimbus_emu.errors import Location
from nimbus_emu.language.yaml_source import as_text
from nimbus_emu.nimbus.services.schema_cache import once_for_each_schema
from nimbus_emu.nimbus.services.strict_schema import types_of

_EMPTY: dict[str, Any] = {"null": None, "string": "", "array": [], "boolean": False}


class Misfit(Exception):
    def __init__(self, message: str, at: Location = ()) -> None:
        super().__init__(message)
        self.at = at


_validator = once_for_each_schema(fastjsonschema.compile)


def _empty(schema: dict[str, Any]) -> Any:
    if "anyOf" in schema:
        return _empty(min(schema["anyOf"], key=lambda choice: "null" not in types_of(choice)))
    for kind, value in _EMPTY.items():
        if kind in types_of(schema):
            return value
    return _fill({}, schema, ()) if "object" in types_of(schema) else 0


def _choose(value: Any, choices: list[dict[str, Any]]) -> dict[str, Any]:
    """The alternative whose constant `type` member the value has, else the first."""
    tag = value.get("type") if isinstance(value, dict) else None
    for choice in choices:
        if tag in choice.get("properties", {}).get("type", {}).get("enum", ()):
            return choice
    return choices[0]


def _fill(value: Any, schema: dict[str, Any], at: Location) -> Any:
    if "anyOf" in schema:
        schema = _choose(value, schema["anyOf"])
    if isinstance(value, list) and "items" in schema:
        return [_fill(item, schema["items"], (*at, index)) for index, item in enumerate(value)]
    if not isinstance(value, dict) or "properties" not in schema:
        return as_text(value) if "string" in types_of(schema) else value
    properties = schema["properties"]
    for key in value:
        if key not in properties:
            hints = [
                f" (did you mean `{name}`?)"
                for name in difflib.get_close_matches(key, properties, 1)
            ]
            raise Misfit(f"it has no field `{key}`{''.join(hints)}", (*at, key))
    return {
        name: _fill(value[name], part, (*at, name)) if name in value else _empty(part)
        for name, part in properties.items()
    }


def with_names(value: Any, names: dict[str, str]) -> Any:
    if isinstance(value, dict):
        return {names.get(key, key): with_names(part, names) for key, part in value.items()}
    return [with_names(item, names) for item in value] if isinstance(value, list) else value


def complete(turn: dict[str, Any], schema: dict[str, Any]) -> str:
    filled = _fill(turn, schema, ())
    try:
        _validator(schema)(filled)
    except fastjsonschema.JsonSchemaValueException as error:
        at = tuple(int(part) if part.isdigit() else part for part in error.path[1:])
        raise Misfit(error.message.replace("data", "llm", 1), at) from None
    except fastjsonschema.JsonSchemaDefinitionException as error:
        raise Misfit(f"it is not a valid schema: {error}") from None
    return json.dumps(filled, ensure_ascii=False)


def echo(text: str, schema: dict[str, Any] | None) -> str:
    if schema is None:
        return text
    has_reply = "reply" in schema.get("properties", {})
    return json.dumps(_fill({"reply": text} if has_reply else {}, schema, ()), ensure_ascii=False)
