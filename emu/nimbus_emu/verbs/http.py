"""`http`."""

import json
import re
from typing import Any, Self
from urllib.parse import quote, urlencode

from pydantic import Field, model_validator

from nimbus_emu.bench.bench import Bench
from nimbus_emu.bench.checks import check, show
from nimbus_emu.bench.verb import Verb
from nimbus_emu.errors import CheckFailed, Location
from nimbus_emu.language.expect import Expect
from nimbus_emu.language.expectations import ExpectedData, ExpectedNumber, ExpectedText, is_positive
from nimbus_emu.language.matching import find_mismatch
from nimbus_emu.language.values import Duration, Node, Text, problem
from nimbus_emu.targets.base import Capability
from nimbus_emu.wire.http import Request, Response

_METHODS = ("get", "post", "put", "delete")
JSON_TYPE = {"content-type": "application/json"}


class HttpExpect(Expect):
    status: ExpectedNumber = None
    """The HTTP status. The default is any 2xx."""
    json_: ExpectedData = Field(default=None, alias="json")
    """The body, read as JSON."""
    text: ExpectedText = None
    """The body as text."""


class Http(Node):
    get: Text | None = None
    """The path of a GET."""
    post: Text | None = None
    """The path of a POST."""
    put: Text | None = None
    """The path of a PUT."""
    delete: Text | None = None
    """The path of a DELETE."""
    json_: Any = Field(None, alias="json")
    """The body, as JSON."""
    form: dict[str, Text] | None = None
    """The body, as a form."""
    body: Text | None = None
    """The body, as text."""
    headers: dict[str, Text] = {}
    """Further headers."""
    token: Text | None = None
    """Replaces the device's token; null sends none."""
    timeout: Duration | None = None
    """How long to wait for the answer: 90 s, or for `/chat` 180 s for each provider."""
    expect: HttpExpect = Field(default_factory=HttpExpect)
    """What must happen."""

    @property
    def method(self) -> str:
        return next(name for name in _METHODS if getattr(self, name) is not None)

    @model_validator(mode="after")
    def _check(self) -> Self:
        if sum(getattr(self, name) is not None for name in _METHODS) != 1:
            raise problem(f"give one of {', '.join(_METHODS)}, with the path")
        if not getattr(self, self.method).startswith("/"):
            raise problem("a path starts with /", self.method)
        if sum(map(self.has, ("json_", "form", "body"))) > 1:
            raise problem("give only one of json, form and body")
        for name, value in {**self.headers, "token": self.token or ""}.items():
            if not re.fullmatch(r"[\w-]+", name, re.ASCII) or re.search("[\r\n\0]", value):
                raise problem(f"`{name}` cannot be sent as one header line", "headers", name)
        return self


def _request_for(bench: Bench, step: Http) -> Request:
    given = {name.lower(): value for name, value in step.headers.items()}
    if step.has("token"):
        headers = {} if step.token is None else bench.firmware.http_headers(step.token)
    else:
        headers = {} if "authorization" in given else bench.authorisation()
    body = step.body or ""
    if step.has("json_"):
        body, headers = json.dumps(step.json_, ensure_ascii=False), headers | JSON_TYPE
    elif step.form is not None:
        body = urlencode(step.form)
        headers |= {"content-type": "application/x-www-form-urlencoded"}
    target = quote(getattr(step, step.method), safe="/?&=%+:@,;")
    return Request(step.method.upper(), target, headers | given, body.encode())


def check_json(expected: Any, answer: Response, at: Location) -> None:
    # An error page lacks every key and needle.
    if answer.data == answer.text and not is_positive(expected):
        raise CheckFailed(f"the answer is not JSON: {show(answer.text)}", (*at, "json"))
    check("json", expected, answer.data, at)


def run_http(bench: Bench, step: Http, at: Location) -> Response | None:
    expect, request = step.expect, _request_for(bench, step)
    patience_us = step.timeout or bench.firmware.patience_us(request)
    response, at = bench.request(request, patience_us), (*at, "expect")
    if not response:
        if expect.crash and not {"status", "json_", "text"} & expect.model_fields_set:
            return None
        raise CheckFailed(f"{request.method} {request.target} got no answer", at[:-1])
    status = expect.status if expect.has("status") else {"min": 200, "max": 299}
    if find_mismatch(status, response.status):
        wanted = show(status) if expect.has("status") else "2xx"
        raise CheckFailed(
            f"status is not as expected\nexpected: {wanted}\n"
            f"actual:   {response.status}\nbody:     {show(response.data)}",
            (*at, "status"),
        )
    if expect.has("json_"):
        check_json(expect.json_, response, at)
    if expect.has("text"):
        check("text", expect.text, response.text, at)
    return response


class HttpVerb(Verb):
    """Makes an HTTP request to the device, with its token."""

    NAME, BODY, CAN_PROBE = "http", Http, True

    @classmethod
    def needs(cls, body: Http) -> list[str]:
        return [Capability.HTTP, *[Capability.WRITES] * (body.method != "get")]

    def run(self, body: Http, at: Location) -> Response | None:
        return run_http(self.bench, body, at)

    @classmethod
    def acknowledgement(cls, result: Response | None) -> int | None:
        return result.status if result else None

    def reading(self, result: Response | None) -> Any:
        return result and result.data
