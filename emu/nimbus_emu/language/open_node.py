"""Mappings whose keys come from the registered parts: a step, and what a step expects."""

import sys
from functools import cache
from inspect import cleandoc
from typing import Any, ClassVar, Self

from pydantic import BaseModel, ConfigDict, Field, TypeAdapter, ValidationError, create_model
from pydantic.json_schema import JsonSchemaMode, models_json_schema

from nimbus_emu.errors import BadInput, Location
from nimbus_emu.language.values import Node, problem
from nimbus_emu.plugins import Part, current_project

_MARK = "x-keys"


class Key(Part):
    """A part that is a key in scenarios. Its docstring is the hint that editors show."""

    # The type of the key's value.
    BODY: ClassVar[Any]
    REQUIRED = ("BODY",)


class Invalid(BadInput):
    def __init__(self, message: str, location: Location) -> None:
        super().__init__(message)
        self.location = location

    @classmethod
    def of(cls, errors: ValidationError, *above: str) -> Self:
        error = errors.errors()[0]
        location = (*above, *error["loc"], *error.get("ctx", {}).get("below", ()))
        key = next((part for part in reversed(location) if isinstance(part, str)), "")
        if error["type"] == "missing":
            return cls(f"`{key}` is missing", location)
        if error["type"] == "scenario":
            return cls(error["msg"], location)
        return cls(f"`{key}`{error['msg'].removeprefix('Input').replace('List', '', 1)}", location)


@cache
def attribute_of(key: str) -> str:
    return sys.intern(key.replace("-", "_"))


@cache
def _reader(key: type[Key]) -> TypeAdapter[Any]:
    return TypeAdapter(key.BODY)


class OpenNode(Node):
    """A registered key is an attribute like any other, and None unless it was written."""

    model_config = ConfigDict(extra="allow")
    KEYS: ClassVar[type[Key]]

    @classmethod
    def registered(cls) -> dict[str, Any]:
        return current_project().parts(cls.KEYS)

    @classmethod
    def valid_keys(cls) -> list[str]:
        return [*cls.registered(), *super().valid_keys()]

    @classmethod
    def read_keys(cls, data: dict[str, Any]) -> dict[str, Any]:
        registered, read = cls.registered(), {}
        for name, value in data.items():
            if name not in registered:
                read[name] = value
                continue
            try:
                read[attribute_of(name)] = _reader(registered[name]).validate_python(value)
            except ValidationError as errors:
                invalid = Invalid.of(errors, name)
                raise problem(str(invalid), *invalid.location) from None
        return read

    def __getattr__(self, name: str) -> Any:
        if name[0] != "_" and name in (written := self.__pydantic_extra__ or {}):
            return written[name]
        if name[0] != "_" and {name, name.replace("_", "-")} & self.registered().keys():
            return None
        raise AttributeError(name)

    @classmethod
    def __get_pydantic_json_schema__(cls, schema: Any, handler: Any) -> dict[str, Any]:
        described: dict[str, Any] = handler.resolve_ref_schema(handler(schema))
        described |= {"additionalProperties": False, _MARK: cls.KEYS.KIND}
        return described


def schema_with_keys(root: type[BaseModel], *kinds: type[Key]) -> dict[str, Any]:
    """The JSON Schema of `root`, in which each open mapping has the keys of its kind."""
    models = [root]
    for kind in kinds:
        keys: dict[str, Any] = {
            attribute_of(name): (
                key.BODY | None if kind.KIND == "verb" else key.BODY,
                Field(None, alias=name, description=key.__doc__ and cleandoc(key.__doc__)),
            )
            for name, key in current_project().parts(kind).items()
        }
        models.append(create_model(kind.KIND, **keys))
    mode: JsonSchemaMode = "validation"
    definitions = models_json_schema([(model, mode) for model in models])[1]["$defs"]
    keys = {kind.KIND: definitions.pop(kind.KIND)["properties"] for kind in kinds}
    for each in definitions.values():
        if _MARK in each:
            each["properties"] = keys[each.pop(_MARK)] | each["properties"]
    top, text = definitions.pop(root.__name__), str(definitions)
    used = {name: each for name, each in definitions.items() if f"$defs/{name}'" in f"{top}{text}"}
    return {"$defs": used, **top}
