"""What all stand-ins share: the record of traffic, the refusals, and the faults to inject."""

from collections import defaultdict, deque
from typing import Any


class Refusal(Exception):
    """A request that the real service would turn down."""

    def __init__(self, status: int, message: str, code: str | None = None) -> None:
        super().__init__(message)
        self.status, self.code = status, code


class InjectedFault(Refusal):
    """An error that a scenario asked for, and so no mistake of the firmware's."""


class Ledger:
    def __init__(self, keeps_traffic: bool = False) -> None:
        self._keeps_traffic = keeps_traffic
        self.traffic: dict[str, list[Any]] = defaultdict(list)
        self.refusals: deque[str] = deque(maxlen=100)
        self._faults: dict[str, tuple[int | None, int, int]] = {}
        self._unmet: set[str] = set()

    def record(self, service: str, entry: Any) -> None:
        if self._keeps_traffic:
            self.traffic[service].append(entry)

    def note_refusal(self, what: str, refusal: Refusal) -> None:
        if not isinstance(refusal, InjectedFault):
            self.refusals.append(f"{what}: {refusal.status} {refusal}")

    def inject(self, endpoint: str, status: int | None, delay_us: int, times: int) -> None:
        self._faults[endpoint] = status, delay_us, times
        self._unmet.add(endpoint)

    def clear_faults(self) -> None:
        self._faults.clear()

    def unused_faults(self) -> list[str]:
        return sorted(self._unmet)

    def raise_injected(self, endpoint: str) -> int:
        """Otherwise returns how late to answer."""
        status, delay_us, times = self._faults.get(endpoint, (None, 0, 0))
        if not times:
            return 0
        self._faults[endpoint] = status, delay_us, times - 1
        self._unmet.discard(endpoint)
        if status:
            raise InjectedFault(status, "injected by the scenario")
        return delay_us
