"""A scenario's `services`: hosts of the user's own, with their answers."""

import re
from contextvars import ContextVar
from typing import Annotated, Any, Self

from pydantic import AfterValidator, Field, model_validator

from nimbus_emu.language.expectations import ExpectedData
from nimbus_emu.language.values import Duration, Node, OneOf, Text, problem

METHODS = ("get", "post", "put", "patch", "delete")
_HOSTS_MAX = 32
_HOST = r"([a-z0-9][a-z0-9-]{0,62}\.){1,8}[a-z][a-z0-9-]{0,62}(:[1-9][0-9]{0,4})?"
_FRAMING = ("content-length", "transfer-encoding")
# The hosts of the scenario that is being read.
declared_hosts: ContextVar[tuple[str, ...]] = ContextVar("hosts", default=())


class Canned(Node):
    get: Text | None = None
    """The path of a GET. With a query, the request must have those parameters, and may have
    more."""
    post: Text | None = None
    """The path of a POST."""
    put: Text | None = None
    """The path of a PUT."""
    patch: Text | None = None
    """The path of a PATCH."""
    delete: Text | None = None
    """The path of a DELETE."""
    request: ExpectedData = None
    """What the request's body must match."""
    times: int | None = Field(default=None, ge=1)
    """How many requests it answers. Later ones go to the next entry that matches."""
    status: int = Field(default=200, ge=200, le=599)
    """The answer's HTTP status."""
    json_: Any = Field(default=None, alias="json")
    """The answer's body, as JSON."""
    text: Text | None = None
    """The answer's body, as text."""
    headers: dict[str, Text] = {}
    """The answer's headers. The content type is added unless it is given."""
    delay: Duration = 0
    """How long the answer takes."""

    @property
    def method(self) -> str:
        return next(name for name in METHODS if getattr(self, name) is not None)

    @property
    def target(self) -> str:
        return str(getattr(self, self.method))

    def __str__(self) -> str:
        return f"{self.method.upper()} {self.target}"

    @model_validator(mode="after")
    def _check(self) -> Self:
        if sum(getattr(self, name) is not None for name in METHODS) != 1:
            raise problem(f"give one of {', '.join(METHODS)}, with the path")
        if not self.target.startswith("/"):
            raise problem("a path starts with /", self.method)
        if self.has("json_") and self.has("text"):
            raise problem("give only one of json and text")
        for name, value in self.headers.items():
            if not re.fullmatch(r"[\w-]+", name, re.ASCII) or re.search("[\r\n\0]", value):
                raise problem(f"`{name}` cannot be sent as one header line", "headers", name)
            if name.lower() in _FRAMING:
                raise problem(f"`{name}` follows from the answer; leave it out", "headers", name)
        return self


def check_host(host: str) -> str:
    if not re.fullmatch(_HOST, host) or int(host.partition(":")[2] or 0) > 65_535:
        example = "in lower case, such as api.example.com or hub.example:8123"
        raise problem(f"`{host}` is not a host name; write one {example}", host)
    return host


def _check_hosts(services: dict[str, list[Canned]]) -> dict[str, list[Canned]]:
    if len(services) > _HOSTS_MAX:
        raise problem(f"more hosts than the limit of {_HOSTS_MAX}")
    for host in map(check_host, services):
        name, _, port = host.partition(":")
        if port in ("80", "443"):
            raise problem(f"write `{name}`, which listens on ports 80 and 443", host)
    return services


Hosts = Annotated[dict[str, list[Canned]], AfterValidator(_check_hosts)]


class OrAHost(OneOf):
    """For `Annotated`: one of these names, or a host of the scenario's `services`."""

    def allowed(self) -> list[str]:
        return [*self.names(), *declared_hosts.get()]

    def __get_pydantic_json_schema__(self, schema: Any, handler: Any) -> dict[str, Any]:
        return {"type": "string", "anyOf": [{"enum": [*self.names()]}, {"pattern": f"^{_HOST}$"}]}
