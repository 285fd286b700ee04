"""`route`."""

from typing import Annotated

from pydantic import Field

from nimbus_emu.bench.verb import Verb
from nimbus_emu.errors import Location
from nimbus_emu.language.canned import OrAHost
from nimbus_emu.plugins import current_project
from nimbus_emu.services.service import Service
from nimbus_emu.targets.base import Capability, Route

ServiceName = Annotated[str, OrAHost(lambda: current_project().parts(Service))]


class RouteVerb(Verb):
    """What connections to a service meet, until it is `up` again."""

    NAME, NEEDS = "route", (Capability.ROUTES,)
    BODY = Annotated[dict[ServiceName, Route], Field(min_length=1)]

    def run(self, body: dict[str, Route], at: Location) -> None:
        for service, route in body.items():
            self.bench.change_route(self.bench.services.named_hosts.get(service, service), route)
