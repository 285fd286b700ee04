"""What a provider once answered, as `record` writes it."""

import json
from typing import Any, Literal, Self

from pydantic import Field, model_validator

from nimbus_emu.language.values import Duration, Node, Text, problem

Provider = Literal["openai", "anthropic", "mistral", "custom"]


class Exchange(Node):
    service: Provider
    call: Text = Field(pattern=r"^[A-Z]+ /\S*$")
    """The method and the path."""
    delay: Duration = 0
    status: int = Field(default=200, ge=0, le=599)
    """0 when the connection broke instead."""
    content_type: Text = Field(default="application/json", pattern=r"^[ -~]*$")
    request: Text | None = None
    """The JSON body that the device must send. Without it, any will do."""
    response: Text = ""

    @property
    def body(self) -> Any:
        return json.loads(self.request or "null")

    @model_validator(mode="after")
    def _check(self) -> Self:
        try:
            self.body  # noqa: B018
        except (ValueError, RecursionError) as error:
            raise problem(f"not valid JSON: {error}", "request") from None
        return self
