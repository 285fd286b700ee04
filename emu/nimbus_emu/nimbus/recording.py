"""What a provider once answered, as `record` writes it."""

import json
from typing import Any, Literal, Self

from pydantic import Field, model_validator

from nimbus_emu.language.values import Duration, Node, Text, problem

Provider = Literal["openai", "anthropic", "mistral", "custom"]


class Exchange(Node):
    service: Provider
    """Who was asked, such as `openai`."""
    call: Text = Field(pattern=r"^[A-Z]+ /\S*$")
    """The method and the path, such as `POST /v1/responses`."""
    delay: Duration = 0
    """How long the answer took."""
    status: int = Field(default=200, ge=0, le=599)
    """The answer's HTTP status, or 0 when the connection broke."""
    content_type: Text = Field(default="application/json", pattern=r"^[ -~]*$")
    """The answer's content type."""
    request: Text | None = None
    """The JSON body that the device must send, apart from the time in `[NOW]`. Without it, any will
    do."""
    response: Text = ""
    """The answer's body."""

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
