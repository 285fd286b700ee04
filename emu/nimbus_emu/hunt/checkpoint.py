"""Runs work on a copy of the whole bench, by forking this process and the firmware's."""

import gc
import os
import pickle
import signal
import traceback
import warnings
from collections.abc import Callable
from typing import NoReturn, TypeVar

from nimbus_emu.errors import TargetUnavailable
from nimbus_emu.targets.base import Target

Outcome = TypeVar("Outcome")


class Checkpoint:
    def __init__(self, target: Target) -> None:
        self._target, self._restore = target, target.saved()

    def run(self, work: Callable[[], Outcome]) -> Outcome:
        """What `work` returns or raises. Everything else that it does is undone."""
        answers, theirs = os.pipe()
        with warnings.catch_warnings(action="ignore", category=DeprecationWarning):
            # pytest-xdist has threads, of which the copy needs none.
            if not (child := os.fork()):
                self._work_and_exit(work, theirs)
        os.close(theirs)
        try:
            with open(answers, "rb") as pipe:
                answer = pipe.read()
        except BaseException:
            os.kill(child, signal.SIGKILL)
            raise
        finally:
            status = os.waitpid(child, 0)[1]
            self._restore()
        if not answer:
            raise TargetUnavailable(f"a copy of the bench ended with status {status}")
        outcome: Outcome
        outcome, error = pickle.loads(answer)
        if error:
            raise error
        return outcome

    def _work_and_exit(self, work: Callable[[], Outcome], answers: int) -> NoReturn:
        try:
            # A collection would touch, and so copy, every page.
            gc.freeze()
            try:
                self._target.enter_branch()
                answer = pickle.dumps((work(), None))
            except Exception as error:
                error.add_note(traceback.format_exc())
                answer = pickle.dumps((None, error))
            self._target.power_off()
            with open(answers, "wb") as pipe:
                pipe.write(answer)
        finally:
            # Skips all clean-up, which would delete the parent's temporary files.
            os._exit(0)
