"""QEMU's stub for gdb, and whether it has the chip stopped."""

import json
import shlex
import socket
from contextlib import suppress
from pathlib import Path

from nimbus_emu.errors import TargetUnavailable
from nimbus_emu.targets.workshop import announce
from nimbus_emu.wire.sockets import LOOPBACK

_START_S = 30


class QemuStub:
    """One boot's. QEMU connects to it, and reports each stop over its machine protocol."""

    def __init__(self, port: int, elf: Path | None, waits: bool) -> None:
        self._port, self._elf, self.is_stopped = port, elf, waits
        self._listener = socket.create_server((LOOPBACK, 0))
        self._unfinished = b""

    def arguments(self) -> list[str]:
        reports = f"socket,id=stops,host={LOOPBACK},port={self._listener.getsockname()[1]}"
        stub = ["-gdb", f"tcp:{LOOPBACK}:{self._port}", *["-S"] * self.is_stopped]
        return [*stub, "-chardev", reports, "-mon", "chardev=stops,mode=control"]

    def connect(self, stops_at: str) -> None:
        with self._listener as listener:
            listener.settimeout(_START_S)
            try:
                self._qemu = listener.accept()[0]
            except TimeoutError:
                raise TargetUnavailable("QEMU did not open its stub for gdb") from None
        self._execute("qmp_capabilities")
        self._qemu.setblocking(False)
        if self.is_stopped:
            self._invite(" -ex 'break panic_handler' -ex continue" * (stops_at == "crash"))

    def stop(self) -> None:
        self._execute("stop")
        self.is_stopped = True
        self._invite()

    def poll(self) -> None:
        with suppress(BlockingIOError, ConnectionError):
            *lines, self._unfinished = (self._unfinished + self._qemu.recv(65_536)).split(b"\n")
            for event in (json.loads(line).get("event") for line in lines):
                self.is_stopped = {"STOP": True, "RESUME": False}.get(event, self.is_stopped)

    def close(self) -> None:
        self._qemu.close()

    def _execute(self, command: str) -> None:
        self._qemu.sendall(json.dumps({"execute": command}).encode())

    def _invite(self, more: str = "") -> None:
        elf = shlex.quote(str(self._elf or "FIRMWARE.elf"))
        connect = f"xtensa-esp32s3-elf-gdb {elf} -ex 'target remote {LOOPBACK}:{self._port}'{more}"
        announce(f"The chip is stopped. In another terminal, run:\n  {connect}")
