"""The base of every stand-in."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from functools import partial
from typing import Any, ClassVar, Self, TypeVar, cast

from nimbus_emu.plugins import Part
from nimbus_emu.services.ledger import INJECTED, Ledger, Refusal, endpoint_of
from nimbus_emu.wire.http import Call, Request, Response
from nimbus_emu.wire.timers import Timers

Shared = TypeVar("Shared")


@dataclass
class Surroundings:
    """What the stand-ins of one device have in common."""

    ledger: Ledger
    timers: Timers
    date: Callable[[], int]
    # By a service's name, where it is not that service's usual one.
    secrets: Mapping[str, str] = field(default_factory=dict)
    _shared: dict[object, Any] = field(default_factory=dict)

    def shared(self, make: Callable[["Surroundings"], Shared]) -> Shared:
        """The one thing that `make` makes for this device, for services that work together."""
        if make not in self._shared:
            self._shared[make] = make(self)
        made: Shared = self._shared[make]
        return made


class Service(Part):
    """A host that devices can talk to. Each device gets an instance of its own.

    Most need only `answer`. One that answers later, or in pieces, overrides `__call__`.
    """

    KIND, REQUIRED, UNIQUE = "service", ("HOST",), ("NAME", "HOST")
    HOST: str
    # Whether a firmware finds it by that name, rather than being provisioned with its address.
    IS_DIALLED_BY_NAME: ClassVar[bool] = True
    # The key that it accepts.
    SECRET: ClassVar[str] = ""
    # The names by which a `fault` chooses requests. Without any, its own name means them all.
    ENDPOINTS: ClassVar[tuple[str, ...]] = ()
    # The endpoints that a `fault` can delay.
    DELAYABLE: ClassVar[tuple[str, ...]] = ()

    def __init__(self, around: Surroundings) -> None:
        self.around = around

    @classmethod
    def attach(cls, around: Surroundings) -> Self:
        return cls(around)

    @property
    def name(self) -> str:
        return self.NAME

    def endpoint_of(self, request: Request) -> str:
        return endpoint_of(request) if self.ENDPOINTS else self.name

    def answer(self, request: Request) -> Response:
        """Raise a `Refusal` for what the real service would turn down. That fails the step."""
        raise Refusal(404, "it answers nothing")

    def time_taken_us(self) -> int:
        """How late the answer that it has just given arrives."""
        return 0

    def __call__(self, call: Call) -> None:
        request, ledger = call.request, self.around.ledger
        line = f"{request.method} {request.target}"
        ledger.record(self.name, {"call": line, "body": request.content})
        try:
            delay_us = ledger.raise_injected(self.endpoint_of(request))
            if not isinstance(response := cast(object, self.answer(request)), Response):
                raise Refusal(500, f"`answer` must return a Response, not {response!r:.80}")
            respond = partial(call.respond, response)
            self.around.timers.call_later(delay_us + self.time_taken_us(), respond)
        except Refusal as refusal:
            ledger.note_refusal(f"{self.HOST} {line}", refusal)
            call.respond(refusal.response({"error": str(refusal) or INJECTED}))
