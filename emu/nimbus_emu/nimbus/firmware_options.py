"""The firmware's options, as its own data/options.json declares them."""

import json
from functools import cache
from typing import Annotated, Any, Literal

from pydantic import Field, TypeAdapter, create_model
from pydantic_core import core_schema

from nimbus_emu.errors import BadInput
from nimbus_emu.language.values import Node, Size, Text
from nimbus_emu.plugins import Project, current_project


def _type_of(rules: dict[str, Any]) -> Any:
    if "choices" in rules:
        return Literal[tuple(rules["choices"])]
    if type(rules["default"]) is not int:
        return bool if isinstance(rules["default"], bool) else Text
    bounds = Field(ge=rules.get("from"), le=rules.get("to"))
    return Annotated[Size if rules.get("bytes") else int, bounds]


@cache
def _model_of(declared: str) -> Any:
    try:
        keys: dict[str, Any] = {
            name: (_type_of(rules), rules["default"])
            for name, rules in json.loads(declared).items()
        }
    except (KeyError, TypeError, AttributeError):
        raise BadInput("data/options.json: each option is an object with a `default`") from None
    return create_model("FirmwareOptions", __base__=Node, **keys)


def options_model() -> Any:
    return _model_of(json.dumps(current_project().data("options.json")))


class OfTheFirmware:
    """For `Annotated`: the options of whichever firmware the scenario is read for."""

    def __get_pydantic_core_schema__(self, source: Any, handler: Any) -> Any:
        return core_schema.no_info_plain_validator_function(
            lambda value: options_model().model_validate(value)
        )

    def __get_pydantic_json_schema__(self, schema: Any, handler: Any) -> Any:
        return handler(TypeAdapter(options_model()).core_schema)


# The options of the shipped firmware. A user's copy may declare others.
FirmwareOptions = _model_of(json.dumps(Project().data("options.json")))
