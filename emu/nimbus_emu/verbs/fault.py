"""`fault`."""

from collections.abc import Iterable
from typing import Annotated, Self

from pydantic import Field, model_validator

from nimbus_emu.bench.verb import Verb
from nimbus_emu.bench.warnings import warn
from nimbus_emu.errors import CheckFailed, Location
from nimbus_emu.language.canned import OrAHost
from nimbus_emu.language.values import SECOND, Duration, Node, Text, problem
from nimbus_emu.plugins import current_project
from nimbus_emu.services.ledger import Injection
from nimbus_emu.services.mishaps import MishapKind
from nimbus_emu.services.service import Service
from nimbus_emu.targets.base import Capability


def _endpoints() -> Iterable[str]:
    kinds = current_project().parts(Service).values()
    return dict.fromkeys(name for kind in kinds for name in kind.ENDPOINTS or [kind.NAME])


def _can_be_delayed(endpoint: str) -> bool:
    kinds = current_project().parts(Service).values()
    fixed = {name for kind in kinds for name in kind.ENDPOINTS if name not in kind.DELAYABLE}
    return endpoint not in fixed


class Fault(Node):
    service: Annotated[str, OrAHost(_endpoints)]
    """An endpoint, or a host of `services`. `provider` is where the first provider takes a turn."""
    retry_after: Duration = 0
    """With a `status`: how long the service asks to be left alone."""
    status: int | None = Field(default=None, ge=400, le=599)
    """The HTTP status that the request gets."""
    message: Text = ""
    """With a `status`: what the error says."""
    code: Text | None = None
    """With a `status`: a provider's name for the error, such as insufficient_quota."""
    network: MishapKind | None = None
    """What goes wrong on the way."""
    delay: Duration = 0
    """For `embeddings` and your own hosts: how late the answer comes."""
    times: int = Field(1, ge=1)
    """How many of the next requests it affects. The device retries once, so a failover takes 2."""

    @model_validator(mode="after")
    def _check(self) -> Self:
        given = sum(map(bool, (self.status, self.network, self.delay)))
        if given != 1 or (self.delay and not _can_be_delayed(self.service)):
            raise problem(
                "give a `status`, a `network` fault, or for embeddings and your hosts a `delay`"
            )
        if (self.message or self.code) and not self.status:
            raise problem("`message` and `code` need a `status`")
        return self


class FaultVerb(Verb):
    """Makes a service's next requests fail."""

    NAME, BODY = "fault", Fault

    @classmethod
    def needs(cls, body: Fault) -> list[str]:
        kinds = current_project().parts(Service).values()
        is_provisioned = any(
            body.service in kind.ENDPOINTS and not kind.IS_DIALLED_BY_NAME for kind in kinds
        )
        return [Capability.PROVISIONING if is_provisioned else Capability.SERVICES]

    def run(self, body: Fault, at: Location) -> None:
        services = self.bench.services
        endpoint = services.aliases.get(body.service, body.service)
        if (name := services.named_hosts.get(endpoint, endpoint)) != endpoint:
            if endpoints := ", ".join(services.by_name[name].ENDPOINTS):
                raise CheckFailed(f"{endpoint} has a stand-in, so name one of: {endpoints}", at)
            endpoint = name
        if endpoint in (
            services.mishaps.unmet if body.network else services.ledger.unused_faults()
        ):
            warn(f"this replaces a `fault` that no request to {endpoint} has met", at)
        if body.network:
            services.mishaps.plan(endpoint, body.network, body.times)
        else:
            pause_s = body.retry_after // SECOND
            services.ledger.inject(
                endpoint,
                Injection(body.status, body.delay, body.times, pause_s, body.message, body.code),
            )

    def finish(self) -> None:
        services = self.bench.services
        for endpoint in sorted({*services.ledger.unused_faults(), *services.mishaps.unmet}):
            self.runner.warnings.append(f"no request to {endpoint} ever met its `fault`")
