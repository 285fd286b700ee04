"""Checks the token and finds the route."""

from collections.abc import Callable

from nimbus_model.firmware.net.http_reader import HttpMessage
from nimbus_model.firmware.store.settings import Settings
from nimbus_model.firmware.util.assets import asset
from nimbus_model.firmware.util.text import trim
from nimbus_model.firmware.web import http_server
from nimbus_model.firmware.web.http_server import Caller
from nimbus_model.firmware.web.request import Request, Response, path_of

Handler = Callable[[Request], Response]


def _dashboard() -> str:
    """One answer, because the server has few connections."""
    page, style, script = (asset(f"dashboard.{kind}") for kind in ("html", "css", "js"))
    return f"{page}<style>{style}</style><script>{script}</script>"


class Router:
    def __init__(self, settings: Settings) -> None:
        self._settings = settings
        self._routes: dict[str, dict[str, http_server.Handler]] = {}

    def read(self, method: str, path: str, handler: Handler) -> None:
        self.add(method, path, handler, lambda _: False)

    def write(self, method: str, path: str, handler: Handler) -> None:
        self.add(method, path, handler, lambda _: True)

    def add(
        self, method: str, path: str, handler: Handler, needs_turn_task: Callable[[Request], bool]
    ) -> None:
        def with_parameters(message: HttpMessage, caller: Caller) -> Response | None:
            request = Request(message)
            if not request.is_readable:
                return Response.error(400, "the body is not a JSON object")
            return (
                None
                if caller is Caller.SERVER_TASK and needs_turn_task(request)
                else handler(request)
            )

        self.raw(method, path, with_parameters)

    def raw(self, method: str, path: str, handler: http_server.Handler) -> None:
        self._routes.setdefault(path, {})[method] = handler

    def handle(self, message: HttpMessage, caller: Caller) -> Response | None:
        if (message.method, path_of(message)) == ("GET", "/"):
            status = 200 if self._is_authorised(message) else 401
            return Response(status, _dashboard().encode(), "text/html; charset=utf-8")
        if not self._is_authorised(message):
            return Response.error(401, "wrong or missing token")
        methods = self._methods_at(path_of(message))
        if not methods:
            return Response.error(404, "no such route")
        if message.method not in methods:
            return Response.error(405, "wrong method")
        return methods[message.method](message, caller)

    def _methods_at(self, path: str) -> dict[str, http_server.Handler] | None:
        parts = path.split("/")
        starred = (
            "/".join([*parts[:at], "*", *parts[at + 1 :]]) for at in range(len(parts)) if parts[at]
        )
        return self._routes.get(path) or next(filter(None, map(self._routes.get, starred)), None)

    def _is_authorised(self, message: HttpMessage) -> bool:
        token = self._settings.get("webTok")
        scheme, _, credentials = message.header("authorization").partition(" ")
        bearer = trim(credentials) if scheme.lower() == "bearer" else ""
        return bool(token) and token in (message.header("x-nimbus-token"), bearer)
