"""The C++ firmware on the POSIX port: one process for each boot, in virtual time."""

import os
import socket
import tempfile
from collections import Counter
from collections.abc import Callable
from contextlib import suppress
from dataclasses import asdict
from functools import partial
from pathlib import Path
from typing import cast

from nimbus_emu.console.sites import Sites
from nimbus_emu.console.task_report import lock_finding
from nimbus_emu.errors import BadInput, CheckFailed, Finding, TargetUnavailable
from nimbus_emu.targets.base import EVERYTHING, Backend, Capability, Dialect, Hardware, Route
from nimbus_emu.targets.control_socket import ControlSocket
from nimbus_emu.targets.coverage import counts_folder
from nimbus_emu.targets.debugger import Debugger, gdb_command
from nimbus_emu.targets.emulated import EmulatedTarget
from nimbus_emu.targets.lockstep import Lockstep
from nimbus_emu.targets.native_build import build_native, require_toolchain
from nimbus_emu.targets.native_process import NativeProcess
from nimbus_emu.targets.options import Choice
from nimbus_emu.targets.port_revision import revision_of
from nimbus_emu.targets.sanitizer import fail_on_report
from nimbus_emu.targets.tunnel import through_serial
from nimbus_emu.wire.addresses import addresses_of
from nimbus_emu.wire.link import Acceptor, DeadLink, DeafPeer, Link, Peer
from nimbus_emu.wire.sockets import LOOPBACK
from nimbus_emu.wire.tls import TlsServer, authority_pem, make_certificates, quick_context, secured
from nimbus_model.board.flash import partitions
from nimbus_model.board.profile import n16r8
from nimbus_model.board.tripwire import BLOCKED_PORTS_MAX, Note, Tripwire
from nimbus_model.sources import FIRMWARE_DIR

_FIRST_WITHOUT_SOCKETS = 3
_FIRST_PORT = 44_300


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
    NAME, OPTIONS = (
        "native",
        ("firmware", "tunnel", "sanitize", "races", "coverage", "gdb", "gdb_at"),
    )
    can_branch = True

    @classmethod
    def doctor(cls) -> str:
        require_toolchain()
        return "usable"

    @classmethod
    def backend(cls, choice: Choice, dialect: Dialect) -> Backend:
        sources = choice.firmware or FIRMWARE_DIR
        is_older = revision_of(sources) < _FIRST_WITHOUT_SOCKETS
        if is_older and choice.flavour not in ("", "sanitize"):
            raise BadInput(
                f"this copy is too old for that option; run `nimbus-emu upgrade {sources}`"
            )
        if choice.stops_at:
            gdb_command()
        program = build_native(sources, flavour=choice.flavour)
        able = EVERYTHING - {Capability.EXACT_STACK} if choice.flavour else EVERYTHING
        # The tunnel uses no sockets, so the heap's figures differ from the chip's.
        able -= {Capability.EXACT_HEAP, Capability.TRIPWIRE} if choice.tunnel else set()
        firmware = choice.describe_build(program.name)
        create = partial(_WithSockets if is_older else cls, program, choice=choice)
        is_single = bool(choice.stops_at)
        backend = Backend(cls.NAME, firmware, able, create, elf=program, is_single=is_single)
        return through_serial(backend) if choice.tunnel else backend

    def __init__(self, program: Path, hardware: Hardware, choice: Choice | None = None) -> None:
        super().__init__(hardware)
        self._program, self._choice = program, choice or Choice()
        self._sources = self._choice.project.sources
        self._debugger, self._stops_at = Debugger(self._sources), self._choice.stops_at
        self.tripwire = Tripwire(is_shared=True)
        self._process: NativeProcess | None = None
        self._lockstep: ControlSocket | None = None
        self._servers: dict[int, Acceptor] = {}
        self._exposed: dict[str, tuple[int, Acceptor]] = {}
        self._refusals = tempfile.NamedTemporaryFile(prefix="nimbus-emu-")  # noqa: SIM115
        self._strays, self._dialled = set[str](), Counter[str]()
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
        self._lockstep = self._take_turns_on(ours)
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
            trace=self.tripwire.trace_path,
            hosts=" ".join(hosts),
            refusals=self._refusals.name,
            control_socket=theirs.fileno(),
            soft_reset=1 if soft_reset else None,
            heap_owners=1 if self.watches_heap else None,
            gdb=self._stops_at,
            mutants=os.environ.get("NIMBUS_MUTANTS"),
        )
        # Later boots stop only at a crash.
        self._stops_at = "crash" if self._stops_at == "start" else self._stops_at
        if self._choice.coverage:
            environment["GCOV_PREFIX"] = str(counts_folder(self._choice.coverage))
        with theirs:
            self._process = NativeProcess.start(self._program, environment, theirs.fileno())
        self._boot_us, self._is_starting = self._now_us, True

    def power_off(self) -> None:
        self._stop()

    def advance(self, until_us: int) -> None:
        lockstep = self._lockstep
        if not lockstep or not self._process:
            self._now_us = until_us
            return
        try:
            with self._process.same_core:
                if not self._is_starting:
                    lockstep.command(until_us - self._boot_us)
                report, self._is_starting = lockstep.read_report(), False
            self._now_us = self._boot_us + report.uptime_us
            if report.serial:
                self.on_serial(report.serial)
            lockstep.deliver(report.connections)
        except OSError as error:
            fail_on_report(errors := self._stop(), self._sources)
            notes = self.tripwire.take_notes()
            sites = Sites(self._program, self._sources, (note.site for note in notes))
            if finding := lock_finding(notes, sites):
                raise Finding(finding) from None
            raise TargetUnavailable(f"native broke down: {error}\n{errors}".strip()) from error
        if report.has_reset:
            self._stop()
            self.power_on(self.is_soft_reset())

    def write_serial(self, data: bytes) -> None:
        if self._lockstep:
            self._lockstep.serial_input += data

    def connect(self, peer: Peer) -> Link:
        if self._lockstep and self._lockstep.is_listening:
            return self._lockstep.connect(peer)
        peer.closed()
        return DeadLink()

    def expose(self, host: str, accept: Acceptor) -> str:
        port = self._new_port()
        self._exposed[host] = port, accept
        self._serve(host, "up")
        return f"{LOOPBACK}:{port}"

    def change_route(self, host: str, route: Route) -> None:
        self._serve(host, route)
        try:
            self.tripwire.block(self._exposed[host][0], route)
        except (IndexError, RuntimeError):
            raise CheckFailed(f"at most {BLOCKED_PORTS_MAX} routes can be down at once") from None

    def times_dialled(self, host: str) -> int | None:
        return self._dialled[host]

    def refused_connections(self) -> set[str]:
        logged = Path(self._refusals.name).read_text(errors="replace")
        return {*logged.splitlines(), *self._strays}

    def authority_pem(self) -> str:
        return authority_pem()

    def inspect(self) -> list[Note]:
        if self._lockstep and not self._is_starting:
            with suppress(OSError):
                self._lockstep.inspect()
        return self.tripwire.take_notes()

    def before_step(self, number: int) -> None:
        if self._lockstep and self._stops_at == str(number):
            self._lockstep.stop_for_debugger()

    def saved(self) -> Callable[[], None]:
        # Made before the fork, so that the branches share them.
        make_certificates(tuple(self._exposed))
        return super().saved()

    def enter_branch(self) -> None:
        super().enter_branch()
        if self._lockstep:
            # A device cannot be forked before its first report has been read.
            assert not self._is_starting
            self._original, self._process = self._process, NativeProcess.branch(self._lockstep)

    def close(self) -> None:
        super().close()
        self.tripwire.close()
        self._refusals.close()

    def _take_turns_on(self, control: socket.socket) -> ControlSocket:
        turns = ControlSocket(control, self._servers)
        turns.on_debug = lambda: self._debugger.attach(self._process.pid if self._process else 0)
        return turns

    def _new_port(self) -> int:
        return _FIRST_PORT + len(self._exposed)

    def _serve(self, host: str, route: Route) -> None:
        port, accept = self._exposed[host]

        def accept_securely(link: Link) -> Peer:
            self._dialled[host] += 1
            if route in ("refused", "silent"):
                return DeafPeer(link)
            if route == "up" and self.is_hurried:
                return TlsServer(host, accept, link, quick_context(tuple(self._exposed)))
            return secured(host, accept, route)(link)

        self._servers[port] = accept_securely

    def _stop(self) -> str:
        """Returns what the process wrote to its standard error."""
        process, lockstep = self._process, self._lockstep
        self._process = self._lockstep = None
        # Left to end by itself, it saves its coverage counts.
        if process and not self._choice.coverage:
            process.kill()
        if lockstep:
            lockstep.close()
        errors = process.wait() if process else ""
        self._debugger.wait()
        return errors


class _WithSockets(NativeTarget):
    """Runs a copy whose older port reaches the stand-ins through the host's own sockets."""

    can_branch = False

    def __init__(self, program: Path, hardware: Hardware, choice: Choice | None = None) -> None:
        super().__init__(program, hardware, choice)
        self._listeners: dict[int, tuple[socket.socket, Acceptor]] = {}

    def inspect(self) -> list[Note]:
        return []

    def times_dialled(self, host: str) -> None:
        return None

    def close(self) -> None:
        for listener, _ in self._listeners.values():
            listener.close()
        super().close()

    def _take_turns_on(self, control: socket.socket) -> ControlSocket:
        return cast(ControlSocket, Lockstep(control, self._listeners, self._strays))

    def _new_port(self) -> int:
        listener = socket.create_server((LOOPBACK, 0))
        port: int = listener.getsockname()[1]
        self._listeners[port] = listener, lambda link: self._servers[port](link)
        return port
