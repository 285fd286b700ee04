"""Checks the token and finds the route."""

from collections.abc import Callable

from nimbus_model.firmware.net.http_reader import HttpMessage
from nimbus_model.firmware.store.settings import Settings
from nimbus_model.firmware.util.text import trim
from nimbus_model.firmware.web import http_server
from nimbus_model.firmware.web.http_server import Caller
from nimbus_model.firmware.web.request import Request, Response, path_of

Handler = Callable[[Request], Response]


def _with_parameters(handler: Handler, message: HttpMessage) -> Response:
    request = Request(message)
    if not request.is_readable:
        return Response.error(400, "the body is not a JSON object")
    return handler(request)


class Router:
    def __init__(self, settings: Settings) -> None:
        self._settings = settings
        self._routes: dict[str, dict[str, http_server.Handler]] = {}

    def read(self, method: str, path: str, handler: Handler) -> None:
        self.raw(method, path, lambda message, _: _with_parameters(handler, message))

    def write(self, method: str, path: str, handler: Handler) -> None:
        def on_turn_task(message: HttpMessage, caller: Caller) -> Response | None:
            return _with_parameters(handler, message) if caller is Caller.TURN_TASK else None

        self.raw(method, path, on_turn_task)

    def raw(self, method: str, path: str, handler: http_server.Handler) -> None:
        self._routes.setdefault(path, {})[method] = handler

    def handle(self, message: HttpMessage, caller: Caller) -> Response | None:
        if not self._is_authorised(message):
            return Response.error(401, "wrong or missing token")
        methods = self._routes.get(path_of(message))
        if not methods:
            return Response.error(404, "no such route")
        if message.method not in methods:
            return Response.error(405, "wrong method")
        return methods[message.method](message, caller)

    def _is_authorised(self, message: HttpMessage) -> bool:
        token = self._settings.get("webTok")
        scheme, _, credentials = message.header("authorization").partition(" ")
        bearer = trim(credentials) if scheme.lower() == "bearer" else ""
        return bool(token) and token in (message.header("x-nimbus-token"), bearer)
