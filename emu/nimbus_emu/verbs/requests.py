"""`expect.requests`."""

from typing import Annotated, Any

from pydantic import AfterValidator

from nimbus_emu.bench.bench import Bench
from nimbus_emu.bench.verb import Check
from nimbus_emu.errors import CheckFailed
from nimbus_emu.language.canned import declared_hosts
from nimbus_emu.language.expectations import ExpectedData, is_matcher
from nimbus_emu.language.values import problem, refuse_unknown_keys
from nimbus_emu.plugins import current_project
from nimbus_emu.services.service import Service

_KEYS = ("host", "method", "path", "query", "headers", "json", "text")


def _normalise(request: dict[str, Any], place: str | int) -> None:
    if isinstance(method := request.get("method"), str):
        request["method"] = method.upper()
    if isinstance(headers := request.get("headers"), dict):
        request["headers"] = {str(name).lower(): value for name, value in headers.items()}
    kinds = current_project().parts(Service).values()
    watched = [*declared_hosts.get(), *(each.HOST for each in kinds if each.IS_DIALLED_BY_NAME)]
    if isinstance(host := request.get("host"), str) and host not in watched:
        raise problem(f"`requests` does not see {host}; list it under `services`", place)


def _check_keys(expected: Any) -> Any:
    if not isinstance(expected, list) and not is_matcher(expected):
        raise problem("expected a list of requests, or a matcher such as {length: 2}")
    # A misspelt key or host under `not_contains` could never fail.
    places = expected.items() if isinstance(expected, dict) else enumerate(expected)
    for place, wanted in places:
        for each in wanted if isinstance(wanted, list) else [wanted]:
            if isinstance(each, dict) and not is_matcher(each):
                refuse_unknown_keys(each, _KEYS, (place,))
                _normalise(each, place)
    return expected


class Requests(Check):
    """All that the hosts of `services` and of plug-ins were asked during the step."""

    NAME, BODY = "requests", Annotated[ExpectedData, AfterValidator(_check_keys)]

    def __init__(self, bench: Bench) -> None:
        super().__init__(bench)
        self._earlier = bench.services.request_count

    def actual(self) -> list[dict[str, Any]]:
        network = self.bench.services
        if not network.named_hosts:
            raise CheckFailed("`requests` watches the hosts of `services`, and there are none")
        count = network.request_count - self._earlier
        return [
            {
                "host": host,
                "method": request.method,
                "path": request.path,
                "query": request.query,
                "headers": request.headers,
                "json": request.data,
                "text": request.body.decode(errors="replace"),
            }
            for host, request in [*network.requests][max(len(network.requests) - count, 0) :]
        ]
