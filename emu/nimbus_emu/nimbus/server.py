"""Keeps a device up for real clients: its time follows the wall clock, and its ports are real."""

import sys
import time
from collections.abc import Callable, Collection
from contextlib import ExitStack, closing
from functools import partial
from typing import TYPE_CHECKING, Any, Self, cast

from nimbus_emu.bench.bench import Bench
from nimbus_emu.language.values import SECOND
from nimbus_emu.nimbus.rig import NimbusRig
from nimbus_emu.nimbus.stand_ins import BOT_TOKEN, OPENAI_KEY
from nimbus_emu.reports.plain_text import printable
from nimbus_emu.services.telegram.people import OWNER_CHAT
from nimbus_emu.wire.http import Request
from nimbus_emu.wire.link import Link
from nimbus_emu.wire.relay import HttpRelay
from nimbus_emu.wire.sockets import LOOPBACK, Reactor

if TYPE_CHECKING:
    from nimbus_emu.wire.terminal import Terminal

_TICK_S = 0.02


def _to_stderr(text: str) -> None:
    print(printable(text), file=sys.stderr)


class _SerialClient:
    def __init__(self, bench: NimbusRig, clients: list[Link], link: Link) -> None:
        self.received = bench.target.write_serial
        self._clients, self._link = clients, link
        clients.append(link)

    def closed(self) -> None:
        self._clients.remove(self._link)


class Server:
    def __init__(self, bench: Bench, say: Callable[[str], None] = _to_stderr) -> None:
        self._bench, self._say = cast(NimbusRig, bench), say
        # Gets each request of a client that the device has accepted.
        self.on_taken: Callable[[Request], None] = lambda _: None
        self._serial_clients: list[Link] = []
        self._terminal: Terminal | None = None
        self._cleanup = ExitStack()
        self._reactor = self._cleanup.enter_context(closing(Reactor()))
        self._monitor_serial = bench.target.on_serial
        bench.target.on_serial = self._on_serial

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *error: object) -> None:
        self._bench.target.power_off()
        self._cleanup.close()

    def open(self, upstreams: Collection[str] = ()) -> dict[str, Any]:
        """Starts listening, and says where. An upstream gets no port, which would lend its key."""
        bench, stand_ins = self._bench, self._bench.services
        names = [name for name in stand_ins.handlers if name not in upstreams]
        serial_port = self._reactor.listen(
            lambda link: _SerialClient(bench, self._serial_clients, link)
        )
        return {
            "serial": f"socket://{LOOPBACK}:{serial_port}",
            "pty": self._open_terminal(),
            **self.open_http(),
            "bot_token": BOT_TOKEN,
            "openai_key": OPENAI_KEY,
            "keys": {name: each.SECRET for name, each in stand_ins.providers.items()},
            "owner_chat": OWNER_CHAT,
            "services": {name: self.open_service(name) for name in names},
        }

    def open_http(self) -> dict[str, str]:
        relay = partial(HttpRelay, self._bench.target.connect, self.on_taken)
        return {
            "http": f"http://{LOOPBACK}:{self._reactor.listen(relay)}",
            "token": self._bench.authorisation()["x-nimbus-token"],
        }

    def open_service(self, name: str) -> str:
        return f"http://{LOOPBACK}:{self._reactor.listen(self._bench.services.acceptor(name))}"

    def run(self, goes_on: Callable[[], bool] = lambda: True) -> None:
        timeline = self._bench.timeline
        origin = time.monotonic() - timeline.now_us / SECOND
        while goes_on():
            timeline.settle()
            if self._terminal and (typed := self._terminal.exchange()):
                self._bench.target.write_serial(typed)
            self._reactor.poll(_TICK_S)
            timeline.sleep(int((time.monotonic() - origin) * SECOND) - timeline.now_us)
            self._bench.monitor.lines.clear()
            while self._bench.services.ledger.refusals:
                self._say(f"refused {self._bench.services.ledger.refusals.popleft()}")

    def _open_terminal(self) -> str | None:
        if sys.platform == "win32":
            return None
        from nimbus_emu.wire.terminal import Terminal

        self._terminal = self._cleanup.enter_context(closing(Terminal()))
        return self._terminal.path

    def _on_serial(self, data: bytes) -> None:
        self._monitor_serial(data)
        for client in self._serial_clients:
            client.send(data)
        if self._terminal:
            self._terminal.send(data)
