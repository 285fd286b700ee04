"""`route`."""

from typing import Annotated

from pydantic import Field

from nimbus_emu.bench.bench import Bench
from nimbus_emu.bench.verb import StepLoop, Verb
from nimbus_emu.bench.warnings import warn
from nimbus_emu.errors import Location
from nimbus_emu.language.canned import OrAHost
from nimbus_emu.plugins import current_project
from nimbus_emu.services.service import Service
from nimbus_emu.targets.base import Capability, Route

ServiceName = Annotated[str, OrAHost(lambda: current_project().parts(Service))]


class RouteVerb(Verb):
    """Sets what connections to a service meet from now on, as in `{openai: refused}`."""

    NAME, NEEDS = "route", (Capability.ROUTES,)
    BODY = Annotated[dict[ServiceName, Route], Field(min_length=1)]

    def __init__(self, bench: Bench, runner: StepLoop) -> None:
        super().__init__(bench, runner)
        # By service: the step that spoilt its route, and how often it had been dialled by then.
        self._unmet: dict[str, tuple[Location, int | None]] = {}

    def run(self, body: dict[str, Route], at: Location) -> None:
        bench = self.bench
        for written, route in body.items():
            name = bench.services.named_hosts.get(written, written)
            self._end_fault(name)
            if route == "up" and name not in bench.bad_routes:
                warn(f"the route to {written} is up already", (*at, written))
            elif route != "up" and not bench.services.is_connected(name):
                self._unmet[name] = (*at, written), self._times_dialled(name)
            bench.change_route(name, route)

    def finish(self) -> None:
        for name in [*self._unmet]:
            self._end_fault(name)

    def _end_fault(self, name: str) -> None:
        at, count = self._unmet.pop(name, ((), None))
        if count is not None and count == self._times_dialled(name):
            warn(f"no connection to {name} ever met this `route`", at)

    def _times_dialled(self, name: str) -> int | None:
        return self.bench.target.times_dialled(self.bench.services.by_name[name].HOST)
