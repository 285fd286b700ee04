"""A flashed device on a serial port. Nothing on it changes unless the user allows that."""

import math
import re
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from queue import SimpleQueue
from typing import Self

import requests
import serial
from serial.tools.list_ports import comports

from nimbus_emu.console.backtrace import Elf
from nimbus_emu.errors import BadInput, TargetUnavailable
from nimbus_emu.targets.base import ON_A_CHIP, Backend, Capability, Dialect, Hardware, SerialOnly
from nimbus_emu.targets.options import Choice
from nimbus_emu.targets.tunnel import through_serial
from nimbus_emu.targets.wall_clock import WallClockTarget
from nimbus_emu.wire.http import Call, Response, ServerConnection
from nimbus_emu.wire.link import Link, Peer

_BAUD = 115_200
_READ_TIMEOUT_S = 0.005
_ANSWER_S = 10
_HTTP_S = 90


class _Forwarded:
    """One HTTP exchange, handed to `requests` on a thread so that the serial line stays served."""

    def __init__(self, url: str, peer: Peer, done: SimpleQueue[Callable[[], None]]) -> None:
        self._url, self._peer, self._done = url, peer, done
        self._parser = ServerConnection(self._start, lambda _: peer.closed(), self)

    def send(self, data: bytes) -> None:
        self._parser.received(data)

    def close(self) -> None:
        pass

    def _start(self, call: Call) -> None:
        threading.Thread(target=self._exchange, args=[call], daemon=True).start()

    def _exchange(self, call: Call) -> None:
        request = call.request
        headers = {name: value for name, value in request.headers.items() if name != "host"}
        try:
            with requests.Session() as session:
                # The device is on the bench, not behind the user's proxy.
                session.trust_env = False
                answer = session.request(
                    request.method,
                    self._url + request.target,
                    headers=headers,
                    data=request.body,
                    timeout=_HTTP_S,
                    allow_redirects=False,
                )
        except requests.RequestException:
            self._done.put(self._peer.closed)
        else:
            response = Response(answer.status_code, answer.content).to_bytes()
            self._done.put(lambda: self._peer.received(response))


class BoardTarget(SerialOnly, WallClockTarget):
    NAME, OPTIONS = "board", ("port", "url", "reprovision", "elf", "profile")

    @classmethod
    def doctor(cls) -> str:
        ports = ", ".join(port.device for port in comports() if port.vid)
        return (
            f"usable with --port: {ports}"
            if ports
            else "no USB serial port found; name one with --port"
        )

    @classmethod
    def backend(cls, choice: Choice, dialect: Dialect) -> Backend:
        if not choice.port:
            raise BadInput("--target board needs --port")
        if choice.url and not choice.url.startswith(("http://", "https://")):
            raise BadInput(f"--url {choice.url} must start with http://")
        if not dialect.reboot:
            raise BadInput(
                f"{choice.profile}: a board's profile needs `reboot`, to start each scenario"
            )
        whole, http = ON_A_CHIP - {Capability.POWER, Capability.FLASH}, frozenset({Capability.HTTP})
        is_guarded = bool(dialect.restart_board) and not choice.reprovision
        is_tunnelled = dialect.has_tunnel and not is_guarded
        able = whole - {Capability.PROVISIONING, Capability.WRITES} if is_guarded else whole
        able -= set() if is_tunnelled else {Capability.SERVICES}
        remedies = [("without --url", http), *[("without --reprovision", whole)] * is_guarded]
        backend = Backend(
            cls.NAME,
            f"whatever is flashed on {choice.port}",
            able if choice.url or is_tunnelled else able - http,
            partial(cls._open, choice.port, choice.url, dialect),
            elf=choice.elf and Elf(choice.elf).path,
            remedies=tuple(remedies),
            is_single=True,
        )
        return through_serial(backend, carries_http=not choice.url) if is_tunnelled else backend

    @classmethod
    def _open(cls, port: str, url: str | None, dialect: Dialect, hardware: Hardware) -> Self:
        if hardware.state_dir:
            raise BadInput("a board keeps its own state; leave out --state")
        return cls(port, url, dialect)

    def __init__(self, port: str, url: str | None, dialect: Dialect) -> None:
        self._name, self._url, self._dialect = port, url, dialect
        self._settings: dict[str, str] | None = None
        self._finished: SimpleQueue[Callable[[], None]] = SimpleQueue()
        self._unread = b""
        try:
            self._port = serial.serial_for_url(
                port, _BAUD, timeout=_READ_TIMEOUT_S, write_timeout=_ANSWER_S
            )
        except (OSError, ValueError) as error:
            raise TargetUnavailable(f"cannot open {port}: {error}") from error
        # Opening asserts both lines, and RTS without DTR resets a DevKit. A terminal has neither.
        with suppress(OSError):
            self._port.rts = False
            self._port.dtr = False

    def power_on(self) -> None:
        """There is no switch, so a restart gives the scenario its fresh boot."""
        if restart := self._dialect.restart_board:
            self._port.reset_input_buffer()
            restart(self._converse, self._settings)
        else:
            self._write_serial(f"{self._dialect.reboot}{self._dialect.line_end}".encode())

    def power_off(self) -> None:
        pass

    def connect(self, peer: Peer) -> Link:
        return _Forwarded((self._url or "").rstrip("/"), peer, self._finished)

    def firmware_options(self) -> dict[str, object]:
        return {}

    def read_settings(self) -> dict[str, str]:
        return {}

    def write_settings(self, settings: dict[str, str], erase: bool = False) -> None:
        self._settings = settings

    def close(self) -> None:
        self._port.close()

    def _converse(
        self, line: str, answer: str, timeout_s: float = _ANSWER_S, repeat_after_s: float = math.inf
    ) -> str:
        """Before the scenario starts. What comes up to the answer is not part of its log."""
        heard, deadline, send_at = b"", time.monotonic() + timeout_s, 0.0
        while not (match := re.search(answer.encode(), heard)):
            if time.monotonic() >= send_at:
                self._write_serial(line.encode() + b"\n")
                send_at = time.monotonic() + repeat_after_s
            heard += self._read_serial(0)
            if time.monotonic() > deadline:
                instead = f"It said: {heard[-300:]!r}" if heard else "It is silent."
                raise TargetUnavailable(
                    f"{self._name} did not answer `{answer}`. {instead} Check the cable, and that "
                    "this is the UART port of a device that runs this firmware."
                )
        self._unread = heard[match.end() :]
        return match[0].decode()

    def _read_serial(self, timeout_s: float) -> bytes:
        while not self._finished.empty():
            self._finished.get()()
        data, self._unread = self._unread, b""
        try:
            return data or self._port.read(4096)
        except OSError as error:
            raise TargetUnavailable(f"lost {self._name}: {error}") from error

    def _write_serial(self, data: bytes) -> None:
        try:
            self._port.write(data)
        except OSError as error:
            raise TargetUnavailable(f"lost {self._name}: {error}") from error
