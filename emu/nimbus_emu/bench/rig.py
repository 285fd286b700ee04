"""The connections to one device: its target, serial output, time and stand-ins."""

from collections.abc import Callable
from contextlib import ExitStack
from typing import Self

from nimbus_emu.bench.canned_host import CannedHost
from nimbus_emu.bench.timeline import Timeline
from nimbus_emu.console.monitor import Monitor
from nimbus_emu.errors import CheckFailed
from nimbus_emu.language.canned import Hosts
from nimbus_emu.language.document import BaseDevice
from nimbus_emu.language.values import SECOND
from nimbus_emu.services.network import Network
from nimbus_emu.targets.base import Backend, Hardware, Route
from nimbus_emu.wire.http import ClientCall, Request, Response
from nimbus_emu.wire.timers import Timers

CONSOLE_TIMEOUT = 10 * SECOND
# Longer than a write's wait for the turn task plus its own work.
HTTP_TIMEOUT = 90 * SECOND


class Rig:
    """Moves bytes and time, and knows nothing of what they mean to the firmware."""

    def __init__(
        self,
        backend: Backend,
        device: BaseDevice,
        hardware: Hardware,
        monitor: Monitor,
        connect: Callable[[Timers, Callable[[], int]], Network],
        hosts: Hosts,
    ) -> None:
        self.backend, self.dialect, self.device = backend, backend.dialect, device
        self.monitor, self.date_at_zero = monitor, device.clock
        self.bad_routes: set[str] = set()
        self.target = backend.create(hardware)
        with ExitStack() as on_failure:
            on_failure.callback(self.target.close)
            self.timeline = Timeline(self.target)
            with backend.project.in_use():
                self.services = connect(self.timeline.timers, self.date)
            self._canned = [CannedHost(self.services, *host) for host in hosts.items()]
            # By service: where a firmware that has no name server finds it.
            self.addresses = {
                name: self.target.expose(service.HOST, self.services.acceptor(name))
                for name, service in self.services.by_name.items()
            }
            self.target.on_power_cut = monitor.expect_reset
            on_failure.pop_all()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *error: object) -> None:
        try:
            self.timeline.cancel_side_tasks()
        finally:
            self.target.close()

    def date(self) -> int:
        return (self.date_at_zero or 0) + self.target.now_us // SECOND

    def change_route(self, name: str, route: Route) -> None:
        self.target.change_route(self.services.by_name[name].HOST, route)
        self.bad_routes.discard(name)
        if route != "up":
            self.bad_routes.add(name)
            self.services.hang_up(name)

    def refused_connections(self) -> list[str]:
        """As warnings."""
        return [
            f"a connection to {address} was refused, because it is not among the `services`"
            for address in sorted(self.target.refused_connections())
        ]

    def unused_answers(self) -> list[str]:
        """As warnings."""
        return [
            f"nothing asked {host.HOST} for {entry}"
            for host in self._canned
            for entry in host.unused()
        ]

    def send_line(self, line: str) -> None:
        self.monitor.note_sent(line)
        self.target.write_serial((line + self.dialect.line_end).encode())

    def command(self, line: str, *answers: str, timeout_us: int = CONSOLE_TIMEOUT) -> str:
        """Sends a console line and returns the first line that starts like one of `answers`."""
        start = len(self.monitor.lines)

        def answer() -> str:
            said = self.monitor.said_since(start)
            return next((new.text for new in said if new.text.startswith(answers)), "")

        self.send_line(line)
        if not self.timeline.wait(answer, timeout_us):
            raise CheckFailed(f"the console did not answer {line.partition(' ')[0]}")
        return answer()

    def request(
        self,
        request: Request,
        timeout_us: int = HTTP_TIMEOUT,
        has_enough: Callable[[Response], bool] = lambda _: False,
    ) -> Response | None:
        """None when the device refuses, drops or never answers the connection."""
        request.headers = {"host": "nimbus.local", "connection": "close", **request.headers}
        call, boot = ClientCall(), self.monitor.boot
        link = self.target.connect(call)
        link.send(request.to_bytes())
        self.timeline.wait(
            lambda: call.is_over or self.monitor.boot is not boot or has_enough(call.so_far),
            timeout_us,
        )
        link.close()
        response = call.so_far if has_enough(call.so_far) else call.response
        answer = {"status": response.status, "body": response.data} if response else None
        self.services.ledger.record(
            "http", {"request": f"{request.method} {request.target}", "answer": answer}
        )
        return response
