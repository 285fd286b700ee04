"""The C++ firmware on the POSIX port: one process for each boot, in virtual time."""

import socket
import subprocess
import tempfile
from dataclasses import asdict
from functools import partial
from pathlib import Path

from nimbus_emu.errors import CheckFailed, TargetUnavailable
from nimbus_emu.targets.base import EVERYTHING, Backend, Capability, Dialect, Hardware, Route
from nimbus_emu.targets.emulated import EmulatedTarget
from nimbus_emu.targets.lockstep import Lockstep
from nimbus_emu.targets.native_build import build_native, require_toolchain
from nimbus_emu.targets.options import Choice
from nimbus_emu.targets.same_core import SameCore
from nimbus_emu.targets.sanitizer import fail_on_report
from nimbus_emu.targets.tunnel import through_serial
from nimbus_emu.wire.addresses import addresses_of
from nimbus_emu.wire.link import Acceptor, DeadLink, Link, Peer
from nimbus_emu.wire.sockets import LOOPBACK
from nimbus_emu.wire.tls import authority_pem, secured
from nimbus_model.board.flash import partitions
from nimbus_model.board.profile import n16r8
from nimbus_model.board.tripwire import BLOCKED_PORTS_MAX, Tripwire
from nimbus_model.sources import FIRMWARE_DIR


def port_environment(flash: Path, card: Path | None, **more: object) -> dict[str, str]:
    """The board profile and the run's settings, as the POSIX port reads them."""
    settings = {**asdict(n16r8()), "flash": flash, "card": card, **more}
    for name in ("nvs", "littlefs"):
        settings[f"{name}_offset"], settings[f"{name}_size"] = partitions()[name]
    return {
        f"NIMBUS_{name.upper()}": str(value)
        for name, value in settings.items()
        if value is not None
    }


class NativeTarget(EmulatedTarget):
    NAME, OPTIONS = "native", ("firmware", "tunnel", "sanitize")

    @classmethod
    def doctor(cls) -> str:
        require_toolchain()
        return "usable"

    @classmethod
    def backend(cls, choice: Choice, dialect: Dialect) -> Backend:
        program = build_native(choice.firmware or FIRMWARE_DIR, choice.sanitize)
        able = EVERYTHING - {Capability.EXACT_STACK} if choice.sanitize else EVERYTHING
        # Without sockets the heap has other figures.
        able -= {Capability.EXACT_HEAP, Capability.TRIPWIRE} if choice.tunnel else set()
        firmware = choice.describe_build(program.name)
        backend = Backend(cls.NAME, firmware, able, partial(cls, program), elf=program)
        return through_serial(backend) if choice.tunnel else backend

    def __init__(self, program: Path, hardware: Hardware) -> None:
        super().__init__(hardware)
        self._program = program
        self.tripwire = Tripwire(is_shared=True)
        self._process: subprocess.Popen[bytes] | None = None
        self._lockstep: Lockstep | None = None
        self._servers: dict[int, tuple[socket.socket, Acceptor]] = {}
        self._exposed: dict[str, tuple[int, Acceptor]] = {}
        self._refusals = tempfile.NamedTemporaryFile(prefix="nimbus-emu-")  # noqa: SIM115
        self._strays: set[str] = set()
        self._now_us = self._boot_us = 0
        self._is_starting = False

    @property
    def now_us(self) -> int:
        return self._now_us

    @property
    def is_quiet(self) -> bool:
        lockstep = self._lockstep
        return not lockstep or not (self._is_starting or lockstep.changed or lockstep.serial_input)

    def power_on(self, soft_reset: bool = False) -> None:
        ours, theirs = socket.socketpair()
        self._lockstep = Lockstep(ours, self._servers, self._strays)
        hosts = (
            f"{address}={port}"
            for host, (port, _) in self._exposed.items()
            for address in addresses_of(host)
        )
        environment = port_environment(
            self.state.flash,
            self.state.card,
            psram=self.profile.psram,
            tls_send_buffer=self.profile.tls_send_buffer,
            # A full record for sending stands for the host's own session of 38 KB.
            tls_host_excess=self.profile.tls_host_excess * (self.profile.tls_send_buffer < 16_384),
            seed=self.next_seed(),
            tripwire=self.tripwire.path,
            hosts=" ".join(hosts),
            refusals=self._refusals.name,
            control_socket=theirs.fileno(),
            soft_reset=1 if soft_reset else None,
        )
        try:
            # In its own session, Ctrl-C does not reach it. It exits when its control socket closes.
            self._process = subprocess.Popen(
                [self._program],
                env=environment,
                pass_fds=[theirs.fileno()],
                stdin=subprocess.DEVNULL,
                stdout=subprocess.DEVNULL,
                stderr=subprocess.PIPE,
                start_new_session=True,
            )
        except OSError as error:
            raise TargetUnavailable(f"cannot start {self._program}: {error.strerror}") from error
        finally:
            theirs.close()
        self._same_core = SameCore(self._process.pid)
        self._boot_us, self._is_starting = self._now_us, True

    def power_off(self) -> None:
        self._stop()

    def advance(self, until_us: int) -> None:
        lockstep = self._lockstep
        if not lockstep:
            self._now_us = until_us
            return
        try:
            with self._same_core:
                if not self._is_starting:
                    lockstep.command(until_us - self._boot_us)
                report, self._is_starting = lockstep.read_report(), False
            self._now_us = self._boot_us + report.uptime_us
            if report.serial:
                self.on_serial(report.serial)
            lockstep.deliver(report.connections)
        except OSError as error:
            fail_on_report(errors := self._stop())
            raise TargetUnavailable(f"native broke down: {error}\n{errors}".strip()) from error
        if report.has_reset:
            self._stop()
            self.power_on(self.is_soft_reset())

    def write_serial(self, data: bytes) -> None:
        if self._lockstep:
            self._lockstep.serial_input += data

    def connect(self, peer: Peer) -> Link:
        if self._lockstep and self._lockstep.http_port:
            return self._lockstep.connect(peer)
        peer.closed()
        return DeadLink()

    def expose(self, host: str, accept: Acceptor) -> str:
        server = socket.create_server((LOOPBACK, 0))
        port = server.getsockname()[1]
        self._servers[port] = server, secured(host, accept)
        self._exposed[host] = port, accept
        return f"{LOOPBACK}:{port}"

    def change_route(self, host: str, route: Route) -> None:
        port, accept = self._exposed[host]
        self._servers[port] = self._servers[port][0], secured(host, accept, route)
        try:
            self.tripwire.block(port, route)
        except (IndexError, RuntimeError):
            raise CheckFailed(f"at most {BLOCKED_PORTS_MAX} routes can be down at once") from None

    def refused_connections(self) -> set[str]:
        logged = Path(self._refusals.name).read_text(errors="replace")
        return {*logged.splitlines(), *self._strays}

    def authority_pem(self) -> str:
        return authority_pem()

    def close(self) -> None:
        for server, _ in self._servers.values():
            server.close()
        self.tripwire.close()
        self._refusals.close()
        super().close()

    def _stop(self) -> str:
        """Returns what the process wrote to its standard error."""
        process, lockstep = self._process, self._lockstep
        self._process = self._lockstep = None
        if process:
            process.kill()
        errors = process.communicate()[1] if process else b""
        if lockstep:
            lockstep.close()
        return errors.decode(errors="replace")
