"""An ESP32-S3 image in Espressif's QEMU. A power cut kills the process and starts another."""

import re
import shlex
import tempfile
import time
from contextlib import ExitStack, closing, suppress
from functools import partial
from pathlib import Path
from typing import IO, Any

from nimbus_emu.errors import TargetUnavailable
from nimbus_emu.targets.base import ON_A_CHIP, Backend, Capability, Dialect, Hardware, Route
from nimbus_emu.targets.chosen_image import chosen_image, usable_with_an_image
from nimbus_emu.targets.emulated import EmulatedTarget
from nimbus_emu.targets.emulator_process import die_with_parent
from nimbus_emu.targets.image import flashed_state
from nimbus_emu.targets.one_banner import OneBanner
from nimbus_emu.targets.options import Choice
from nimbus_emu.targets.qemu_network import GuestNetwork
from nimbus_emu.targets.qemu_program import find_qemu
from nimbus_emu.targets.qemu_stub import QemuStub
from nimbus_emu.targets.tunnel import through_serial
from nimbus_emu.targets.wall_clock import WallClockTarget
from nimbus_emu.wire.link import Acceptor, Link, Peer
from nimbus_emu.wire.sockets import LOOPBACK, Reactor, free_port
from nimbus_emu.wire.tls import authority_pem

# An N16R8. `idf.py qemu` would give it 32 MB, which hides exhaustion, and turn its watchdogs off.
_MACHINE = "-machine esp32s3 -m 8M -global driver=ssi_psram,property=is_octal,value=true"
# Not -nographic, whose multiplexer takes Ctrl-A out of the serial input.
_CONSOLE = "-display none -monitor none -serial stdio"
_SILENCE_US = 30_000_000
_OWN_MESSAGE = re.compile(rb"^qemu[\w-]*: .*\n", re.MULTILINE)


def _launch(logs: str, **details: Any) -> Any:
    # Imported here, so that `doctor` works without this extra.
    from pytest_embedded.utils import Meta
    from pytest_embedded_qemu.qemu import Qemu

    # The process that would copy its output to a queue never sleeps.
    quiet = type("Qemu", (Qemu,), {"REDIRECT_CLS": None})
    return quiet(msg_queue=None, meta=Meta(logs, {}, {}), **details)


class QemuTarget(EmulatedTarget, WallClockTarget):
    NAME, OPTIONS = "qemu", ("firmware", "tunnel", "image", "elf", "profile", "gdb", "gdb_at")

    @classmethod
    def doctor(cls) -> str:
        find_qemu()
        return usable_with_an_image()

    @classmethod
    def backend(cls, choice: Choice, dialect: Dialect) -> Backend:
        program, (image, firmware, elf) = find_qemu(), chosen_image(choice, "qemu")
        create = partial(cls, program, image, dialect.http_port, stops_at=choice.stops_at, elf=elf)
        able, is_single = ON_A_CHIP | {Capability.ROUTES}, bool(choice.stops_at)
        backend = Backend(cls.NAME, firmware, able, create, elf=elf, is_single=is_single)
        return through_serial(backend) if choice.tunnel else backend

    def __init__(
        self,
        program: str,
        image: Path,
        http_port: int | None,
        hardware: Hardware,
        stops_at: str | None = None,
        elf: Path | None = None,
    ) -> None:
        super().__init__(hardware, flashed_state(image, hardware))
        self._program, self._guest_http_port = program, http_port
        self._stops_at, self._elf, self._gdb_port = stops_at, elf, free_port() if stops_at else 0
        self._stub: QemuStub | None = None
        self._reactor = Reactor()
        self._network = GuestNetwork(self._reactor)
        self._http_port = 0
        self._running = ExitStack()
        self._qemu: Any = None
        self._output: IO[bytes] | None = None
        self._silent_since_us: int | None = None

    def power_on(self) -> None:
        self._http_port = free_port()
        forward = f"hostfwd=tcp:{LOOPBACK}:{self._http_port}-:{self._guest_http_port}"
        network = self._network.arguments(*[forward] * bool(self._guest_http_port))
        logs = self._running.enter_context(tempfile.TemporaryDirectory(prefix="nimbus-emu-"))
        if self._stops_at:
            waits = self._stops_at in ("start", "crash") and not self._stub
            self._stub = QemuStub(self._gdb_port, self._elf, waits)
            network += self._stub.arguments()
        self._qemu = _launch(
            logs,
            qemu_image_path=str(self.state.flash),
            qemu_prog_path=self._program,
            qemu_cli_args=f"{_CONSOLE} {_MACHINE}",
            qemu_extra_args=shlex.join([*network, "-seed", str(self.next_seed())]),
            start_new_session=True,
            preexec_fn=die_with_parent,
        )
        self._running.enter_context(closing(self._qemu))
        self._running.enter_context(self._qemu)
        self._running.callback(self._qemu.kill)
        if self._stub and self._stops_at:
            self._stub.connect(self._stops_at)
            self._running.callback(self._stub.close)
        self._output = self._running.enter_context(next(Path(logs).iterdir()).open("rb"))
        self._silent_since_us, self._banners = self.now_us, OneBanner()

    def power_off(self) -> None:
        self._qemu = self._output = None
        self._running.close()
        # Lets the stand-ins see that its connections are gone.
        self._reactor.poll(0.05)

    def before_step(self, number: int) -> None:
        if self._stub and self._stops_at == str(number):
            self._stub.stop()

    def connect(self, peer: Peer) -> Link:
        return self._reactor.connect(self._http_port, peer)

    def expose(self, host: str, accept: Acceptor) -> str:
        return self._network.expose(host, accept)

    def change_route(self, host: str, route: Route) -> None:
        self._network.routes[host] = route

    def times_dialled(self, host: str) -> int:
        return self._network.dialled[host]

    def refused_connections(self) -> set[str]:
        return self._network.refused

    def authority_pem(self) -> str:
        return authority_pem()

    def firmware_options(self) -> dict[str, object]:
        # Firmware whose port cannot measure its own RAM takes the ballast instead.
        return {**super().firmware_options(), "ram_budget": self.profile.chip_ram_budget}

    def close(self) -> None:
        with closing(self._reactor):
            super().close()

    def _write_serial(self, data: bytes) -> None:
        # The next read reports why it has gone.
        with suppress(BrokenPipeError):
            if self._qemu:
                self._qemu.write(data)

    def _read_serial(self, timeout_s: float) -> bytes:
        self._reactor.poll(timeout_s)
        if not self._qemu or not self._output:
            return b""
        self._wait_while_stopped()
        status, data = self._qemu.poll(), self._output.read()
        if status is not None:
            self._output.seek(0)
            last_words = self._output.read()[-1500:].decode(errors="replace")
            raise TargetUnavailable(
                f"QEMU itself failed, with status {status}, not the firmware:\n{last_words}"
            )
        if _OWN_MESSAGE.sub(b"", data):
            self._silent_since_us = None
        if self._silent_since_us is not None and self.now_us - self._silent_since_us > _SILENCE_US:
            raise TargetUnavailable(
                "QEMU is running, but UART0 is silent: not even the ROM's banner came. "
                "Check that the image's console is on UART0, not USB."
            )
        return self._banners.filter(data)

    def _wait_while_stopped(self) -> None:
        while self._stub and self._qemu.poll() is None:
            self._stub.poll()
            if not self._stub.is_stopped:
                return
            with self.time_standing_still():
                time.sleep(0.05)
