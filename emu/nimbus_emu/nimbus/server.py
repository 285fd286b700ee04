"""Keeps a device up for real clients: its time follows the wall clock, and its ports are real."""

import os
import selectors
import sys
import time
from collections.abc import Callable
from contextlib import ExitStack, closing, suppress
from typing import Any, Self, cast

from nimbus_emu.bench.bench import Bench
from nimbus_emu.language.values import SECOND
from nimbus_emu.nimbus.rig import NimbusRig
from nimbus_emu.nimbus.stand_ins import BOT_TOKEN, OPENAI_KEY
from nimbus_emu.services.telegram.people import OWNER_CHAT
from nimbus_emu.wire.link import Link, Peer
from nimbus_emu.wire.sockets import LOOPBACK, Reactor

_TICK_S = 0.02


class _Forward:
    """Passes what one connection receives on to another."""

    def __init__(self, onward: Link) -> None:
        self.received, self.closed = onward.send, onward.close


class _SerialClient:
    def __init__(self, bench: NimbusRig, clients: list[Link], link: Link) -> None:
        self.received = bench.target.write_serial
        self._clients, self._link = clients, link
        clients.append(link)

    def closed(self) -> None:
        self._clients.remove(self._link)


class Server:
    def __init__(self, bench: Bench) -> None:
        self._bench = cast(NimbusRig, bench)
        self._serial_clients: list[Link] = []
        self._terminal: int | None = None
        self._cleanup = ExitStack()
        self._reactor = self._cleanup.enter_context(closing(Reactor()))
        self._monitor_serial = bench.target.on_serial
        bench.target.on_serial = self._on_serial

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *error: object) -> None:
        self._bench.target.power_off()
        self._cleanup.close()

    def open(self) -> dict[str, Any]:
        """Starts listening, and says where."""
        bench, stand_ins = self._bench, self._bench.services
        serial_port = self._reactor.listen(
            lambda link: _SerialClient(bench, self._serial_clients, link)
        )
        return {
            "serial": f"socket://{LOOPBACK}:{serial_port}",
            "pty": self._open_terminal(),
            "http": f"http://{LOOPBACK}:{self._reactor.listen(self._relay_http)}",
            "token": bench.authorisation()["x-nimbus-token"],
            "bot_token": BOT_TOKEN,
            "openai_key": OPENAI_KEY,
            "keys": {name: each.SECRET for name, each in stand_ins.providers.items()},
            "owner_chat": OWNER_CHAT,
            "services": {name: self.open_service(name) for name in stand_ins.handlers},
        }

    def open_service(self, name: str) -> str:
        return f"http://{LOOPBACK}:{self._reactor.listen(self._bench.services.acceptor(name))}"

    def run(self, goes_on: Callable[[], bool] = lambda: True) -> None:
        timeline = self._bench.timeline
        origin = time.monotonic() - timeline.now_us / SECOND
        while goes_on():
            timeline.settle()
            self._reactor.poll(_TICK_S)
            timeline.sleep(int((time.monotonic() - origin) * SECOND) - timeline.now_us)
            self._bench.monitor.lines.clear()
            while self._bench.services.ledger.refusals:
                print("refused", self._bench.services.ledger.refusals.popleft(), file=sys.stderr)

    def _relay_http(self, client: Link) -> Peer:
        return _Forward(self._bench.target.connect(_Forward(client)))

    def _open_terminal(self) -> str | None:
        if sys.platform == "win32":
            return None
        import tty

        # Holding the clients' end open too keeps the terminal alive between them.
        ours, theirs = os.openpty()
        for end in (ours, theirs):
            self._cleanup.callback(os.close, end)
        tty.setraw(theirs)
        os.set_blocking(ours, False)
        write_serial = self._bench.target.write_serial
        self._reactor.selector.register(
            ours, selectors.EVENT_READ, lambda _: write_serial(os.read(ours, 4096))
        )
        self._terminal = ours
        return os.ttyname(theirs)

    def _on_serial(self, data: bytes) -> None:
        self._monitor_serial(data)
        for client in self._serial_clients:
            client.send(data)
        if self._terminal is not None:
            self._write_terminal(self._terminal, data)

    def _write_terminal(self, terminal: int, data: bytes) -> None:
        import select

        # A reader gets a moment to catch up. Without one the bytes are lost, as on a real UART.
        while data and select.select([], [terminal], [], _TICK_S)[1]:
            with suppress(BlockingIOError):
                data = data[os.write(terminal, data) :]
