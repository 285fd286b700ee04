"""Where a sweep makes something fail."""

import re
from typing import NamedTuple, Self, cast, get_args

from nimbus_emu.errors import BadInput
from nimbus_emu.services.mishaps import MishapKind
from nimbus_emu.targets.base import Route
from nimbus_model.board.tripwire import SCHEDULE, STORAGE

BAD_ROUTES = tuple(route for route in get_args(Route) if route != "up")
STORAGE_ERRORS = ("once", "stays")


class Point(NamedTuple):
    """Step 0 is the first boot. `counter` is `write`, a task, or a storage or network fault.

    A point without a number has no fault.
    """

    step: int
    counter: str = ""
    number: int = 0

    def __str__(self) -> str:
        return f"{self.step}:{self.counter or 'none'}:{self.number}"

    @classmethod
    def parse(cls, text: str) -> Self:
        form = r"([0-9]{1,7}):(?:none:0|([\w.:-]{1,300}):([1-9][0-9]{0,8}))"
        if not (match := re.fullmatch(form, text, re.ASCII)):
            raise BadInput(f"--at {text}: expected STEP:COUNTER:NUMBER, as a sweep prints it")
        return cls(int(match[1]), match[2] or "", int(match[3] or 0))

    @property
    def mishap(self) -> tuple[str, MishapKind] | None:
        endpoint, _, kind = self.counter.rpartition(".")
        return (endpoint, cast(MishapKind, kind)) if kind in get_args(MishapKind) else None

    @property
    def route(self) -> tuple[str, Route] | None:
        service, _, route = self.counter.rpartition(".")
        return (service, cast(Route, route)) if route in BAD_ROUTES else None

    @property
    def is_schedule(self) -> bool:
        """Its number is then the seed."""
        return self.counter == SCHEDULE

    @property
    def storage(self) -> tuple[str, bool] | None:
        """The medium, and whether its error stays."""
        medium, _, error = self.counter.partition(".")
        return (medium, error == "stays") if medium in STORAGE and error in STORAGE_ERRORS else None
