"""What all stand-ins share: the record of traffic, the refusals, and the faults to inject."""

import hashlib
from collections import defaultdict, deque
from typing import Any, NamedTuple

from nimbus_emu.wire.forms import FilePart
from nimbus_emu.wire.http import Request, Response

INJECTED = "injected by the scenario"


def endpoint_of(request: Request) -> str:
    """Its name in a scenario's `fault`."""
    if request.method == "GET" and request.path.startswith(("/v1/", "/file/")):
        return "poll" if request.path.startswith("/v1/") else "download"
    return request.path.rpartition("/")[2]


class Refusal(Exception):
    """A request that the real service would turn down."""

    def __init__(self, status: int, message: str, code: str | None = None) -> None:
        super().__init__(message)
        self.status, self.code = status, code
        self.retry_after_s = 0
        # Further members for the error's body, where the service has a place for them.
        self.details: dict[str, Any] = {}

    def response(self, body: Any) -> Response:
        response = Response.of(body, self.status)
        if self.retry_after_s:
            response.headers["retry-after"] = str(self.retry_after_s)
        return response


class Foreseen(Refusal):
    """An error that a scenario asked for, or that sound firmware can meet."""


class Injection(NamedTuple):
    status: int | None
    delay_us: int
    times: int
    retry_after_s: int = 0
    message: str = ""
    code: str | None = None


class Ledger:
    def __init__(self, keeps_traffic: bool = False) -> None:
        self.keeps_traffic = keeps_traffic
        self.traffic: dict[str, list[Any]] = defaultdict(list)
        self.refusals: deque[str] = deque(maxlen=100)
        self._faults: dict[str, Injection] = {}
        self._unmet: set[str] = set()

    def record(self, service: str, entry: Any) -> None:
        if self.keeps_traffic:
            self.traffic[service].append(entry)

    def note_refusal(self, what: str, refusal: Refusal) -> None:
        if not isinstance(refusal, Foreseen):
            self.refusals.append(f"{what}: {refusal.status} {refusal}")

    def inject(self, endpoint: str, fault: Injection) -> None:
        self._faults[endpoint] = fault
        self._unmet.add(endpoint)

    def clear_faults(self) -> None:
        self._faults.clear()

    def unused_faults(self) -> list[str]:
        return sorted(self._unmet)

    def raise_injected(self, endpoint: str) -> int:
        """Otherwise returns how late to answer."""
        fault = self._faults.get(endpoint)
        if not fault or not fault.times:
            return 0
        self._faults[endpoint] = fault._replace(times=fault.times - 1)
        self._unmet.discard(endpoint)
        if not fault.status:
            return fault.delay_us
        refusal = Foreseen(fault.status, fault.message, fault.code)
        refusal.retry_after_s = fault.retry_after_s
        raise refusal


def summarised(fields: dict[str, Any]) -> dict[str, Any]:
    """For the ledger, which needs to tell files apart but not to keep them."""
    return {
        name: {"name": part.name, "sha1": hashlib.sha1(part.content).hexdigest()}
        if isinstance(part, FilePart)
        else part
        for name, part in fields.items()
    }
