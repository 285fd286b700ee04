"""One boot of the firmware as a process: started, or forked from another."""

import os
import signal
import subprocess
from contextlib import suppress
from pathlib import Path
from typing import Self

from nimbus_emu.errors import TargetUnavailable
from nimbus_emu.targets.control_socket import ControlSocket
from nimbus_emu.targets.same_core import SameCore


class NativeProcess:
    def __init__(self, pid: int, errors: int, child: subprocess.Popen[bytes] | None = None) -> None:
        self.pid, self._errors, self._child = pid, errors, child
        self.same_core = SameCore(pid)

    @classmethod
    def start(cls, program: Path, environment: dict[str, str], control: int) -> Self:
        errors, theirs = os.pipe()
        try:
            # In its own session, Ctrl-C does not reach it. It exits when its control socket closes.
            child = subprocess.Popen(
                [program],
                env=environment,
                pass_fds=[control],
                stdin=subprocess.DEVNULL,
                stdout=subprocess.DEVNULL,
                stderr=theirs,
                start_new_session=True,
            )
        except OSError as error:
            os.close(errors)
            raise TargetUnavailable(f"cannot start {program}: {error.strerror}") from error
        finally:
            os.close(theirs)
        return cls(child.pid, errors, child)

    @classmethod
    def branch(cls, control: ControlSocket) -> Self:
        errors, theirs = os.pipe()
        try:
            return cls(control.branch(theirs), errors)
        finally:
            os.close(theirs)

    def kill(self) -> None:
        with suppress(ProcessLookupError):
            os.kill(self.pid, signal.SIGKILL)

    def wait(self) -> str:
        """Returns what it wrote to its standard error."""
        with open(self._errors, errors="replace") as errors:
            written = errors.read()
        if self._child:
            self._child.wait()
        return written
