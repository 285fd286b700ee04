"""All the stand-ins of one device, and the connections to them."""

from collections import defaultdict, deque
from collections.abc import Callable, Mapping
from functools import partial

from nimbus_emu.plugins import current_project
from nimbus_emu.services.ledger import Ledger
from nimbus_emu.services.mishaps import Mishaps
from nimbus_emu.services.service import Service, Surroundings
from nimbus_emu.wire.http import Call, Handler, Request, ServerConnection
from nimbus_emu.wire.link import Acceptor, Link
from nimbus_emu.wire.timers import Timers

_REQUESTS_KEPT = 10_000


class Network:
    """Hands each request to its service, by way of whatever mishap is planned for it."""

    def __init__(
        self,
        timers: Timers,
        date: Callable[[], int],
        keeps_traffic: bool = False,
        secrets: Mapping[str, str] | None = None,
    ) -> None:
        self.ledger, self.mishaps = Ledger(keeps_traffic), Mishaps(timers)
        self.around = Surroundings(self.ledger, timers, date, secrets or {})
        kinds = current_project().parts(Service)
        self.by_name = {name: kind.attach(self.around) for name, kind in kinds.items()}
        # Recording and playback replace these handlers with their own.
        self.handlers: dict[str, Handler] = {**self.by_name}
        # Endpoints that have a second name.
        self.aliases: dict[str, str] = {}
        # The services that a firmware dials by name, by their hosts.
        self.named_hosts = {
            each.HOST: name for name, each in self.by_name.items() if each.IS_DIALLED_BY_NAME
        }
        # The latest requests to those hosts, and how many there have been.
        self.requests: deque[tuple[str, Request]] = deque(maxlen=_REQUESTS_KEPT)
        self.request_count = 0
        # While a sweep takes a step of its own, which must not use up the scenario's answers.
        self.is_off_script = False
        self._connections: dict[str, list[ServerConnection]] = defaultdict(list)

    def acceptor(self, service: str) -> Acceptor:
        return partial(self._accept, service)

    def is_connected(self, service: str) -> bool:
        return any(each.is_open for each in self._connections[service])

    def hang_up(self, service: str) -> None:
        for connection in self._connections[service]:
            connection.hang_up()

    def _accept(self, service: str, link: Link) -> ServerConnection:
        connection = ServerConnection(
            partial(self._serve, service), self.ledger.refusals.append, link
        )
        still_open = [each for each in self._connections[service] if each.is_open]
        self._connections[service] = [*still_open, connection]
        return connection

    def _serve(self, name: str, call: Call) -> None:
        service = self.by_name[name]
        if service.HOST in self.named_hosts:
            self.requests.append((service.HOST, call.request))
            self.request_count += 1
        self.mishaps.serve(self.handlers[name], service, call)
