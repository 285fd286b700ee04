"""Keeps text as typed inside free-form data, where only a JSON Schema tells text from numbers."""

from typing import Any

from nimbus_emu.language.yaml_source import as_text

Schema = dict[str, Any]

_SWITCH_WORDS = {"true": True, "yes": True, "on": True, "false": False, "no": False, "off": False}


def fitted(value: Any, schema: Schema) -> Any:
    """A copy in which scalars have the type that `schema` wants, if they can be read as it."""
    if not schema:
        return value
    for choice in schema.get("anyOf", ()):
        value = fitted(value, choice)
    if isinstance(value, list):
        return [fitted(item, schema.get("items", {})) for item in value]
    if isinstance(value, dict):
        parts = {"equals": schema, **schema.get("properties", {})}
        return {key: fitted(part, parts.get(key, {})) for key, part in value.items()}
    wanted = schema.get("type", ())
    if "boolean" in wanted and isinstance(value, str):
        return _SWITCH_WORDS.get(value.lower(), value)
    return as_text(value) if "string" in wanted else value
