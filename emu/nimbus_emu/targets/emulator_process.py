"""Keeps an emulator from outliving a harness that is killed."""

import ctypes
import signal
import sys

_PR_SET_PDEATHSIG = 1


def _ask_for_death_signal() -> None:
    ctypes.CDLL(None).prctl(_PR_SET_PDEATHSIG, signal.SIGKILL)


# For Popen's `preexec_fn`.
die_with_parent = _ask_for_death_signal if sys.platform == "linux" else None
