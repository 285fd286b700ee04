"""The rules that OpenAI's strict mode sets for a JSON Schema."""

from typing import Any

_DEPTH_MAX = 10
_FORBIDDEN = (
    "allOf",
    "oneOf",
    "not",
    "if",
    "then",
    "else",
    "dependentRequired",
    "dependentSchemas",
)


def types_of(schema: dict[str, Any]) -> list[str]:
    declared = schema.get("type", [])
    return declared if isinstance(declared, list) else [declared]


def find_violation(schema: Any) -> str | None:
    if not isinstance(schema, dict) or schema.get("type") != "object" or "anyOf" in schema:
        return "the root must be of type 'object', without anyOf"
    return _violation_in(schema, "the root", 0)


def _violation_in(schema: Any, where: str, depth: int) -> str | None:
    if not isinstance(schema, dict) or not {"type", "anyOf", "$ref"} & schema.keys():
        return f"{where} must have a 'type'"
    if forbidden := [keyword for keyword in _FORBIDDEN if keyword in schema]:
        return f"'{forbidden[0]}' is not permitted in {where}"
    if not str(schema.get("$ref", "#")).startswith("#"):
        return f"{where} refers outside the schema"
    properties, definitions = schema.get("properties", {}), schema.get("$defs", {})
    choices, required = schema.get("anyOf", []), schema.get("required", [])
    if [type(part) for part in (properties, definitions, choices, required)] != [
        dict,
        dict,
        list,
        list,
    ]:
        return f"{where} is malformed"
    if "object" in types_of(schema):
        depth += 1
        if schema.get("additionalProperties") is not False:
            return f"'additionalProperties' must be false in {where}"
        if sorted(map(str, required)) != sorted(properties):
            return f"'required' must list exactly the properties of {where}"
    if depth > _DEPTH_MAX:
        return f"{where} is nested deeper than {_DEPTH_MAX} levels"
    parts = [(f"'{name}'", part) for name, part in {**definitions, **properties}.items()]
    parts += [(where, choice) for choice in choices]
    if "array" in types_of(schema):
        parts.append((f"the items of {where}", schema.get("items")))
    return next(filter(None, (_violation_in(part, name, depth) for name, part in parts)), None)
