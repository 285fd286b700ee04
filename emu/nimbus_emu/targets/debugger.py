"""gdb for `native`. It has the terminal until the user quits it."""

import json
import os
import shlex
import shutil
import signal
import subprocess
from pathlib import Path

from nimbus_emu.errors import TargetUnavailable
from nimbus_emu.targets.native_build import mirror_folder
from nimbus_emu.targets.workshop import announce

_SCRIPT = Path(__file__).with_name("tasks.gdb")


def gdb_command() -> list[str]:
    command = shlex.split(os.environ.get("NIMBUS_GDB") or "gdb")
    if not shutil.which(command[0]):
        raise TargetUnavailable(f"--gdb needs {command[0]}; install it, or set NIMBUS_GDB")
    return command


class Debugger:
    def __init__(self, sources: Path) -> None:
        self._sources = sources
        self._gdb: subprocess.Popen[bytes] | None = None

    def attach(self, pid: int) -> None:
        self.wait()
        announce(
            "The device is stopped. `tasks` shows every task, and `continue` or `quit` goes on."
        )
        program, *own = gdb_command()
        paths = " ".join(
            json.dumps(str(each), ensure_ascii=False) for each in (mirror_folder(), self._sources)
        )
        start = ["-q", "-p", str(pid), "-iex", f"set substitute-path {paths}", "-x", str(_SCRIPT)]
        self._gdb = subprocess.Popen([program, *start, *own])
        # Ctrl-C is gdb's, which stops the device with it.
        self._on_interrupt = signal.signal(signal.SIGINT, lambda *_: None)

    def wait(self) -> None:
        gdb, self._gdb = self._gdb, None
        if gdb:
            gdb.wait()
            signal.signal(signal.SIGINT, self._on_interrupt)
