"""The one loop that moves time on. Steps that overlap run as greenlets inside it."""

from collections.abc import Callable
from contextvars import copy_context

from greenlet import getcurrent, greenlet

from nimbus_emu.language.values import SECOND
from nimbus_emu.targets.base import Target
from nimbus_emu.wire.timers import Timers

Condition = Callable[[], object]


class Timeline:
    def __init__(self, target: Target) -> None:
        self._target = target
        self.timers = Timers(lambda: target.now_us)
        self._side_tasks: dict[greenlet, tuple[Condition, int]] = {}
        # Called at every turn of the loop. It may raise to end all waiting.
        self.watch: Callable[[], None] = lambda: None

    @property
    def now_us(self) -> int:
        return self._target.now_us

    @property
    def is_in_side_task(self) -> bool:
        return getcurrent() in self._side_tasks

    def spawn(self, delay_us: int, body: Callable[[], None]) -> greenlet:
        """Runs `body` beside the caller. What it raises comes out of the main `wait`."""
        task = greenlet(body)
        task.gr_context = copy_context()
        self._side_tasks[task] = (lambda: False), self.now_us + delay_us
        return task

    def wait(self, condition: Condition, timeout_us: int) -> bool:
        deadline, current = self.now_us + timeout_us, getcurrent()
        if current in self._side_tasks and current.parent is not None:
            self._side_tasks[current] = condition, deadline
            current.parent.switch()
            return bool(condition())
        target, timers = self._target, self.timers
        while True:
            timers.fire_due()
            wake_us = self._run_side_tasks(deadline) if self._side_tasks else deadline
            self.watch()
            if condition():
                return True
            if target.now_us >= deadline:
                return False
            target.advance(min(wake_us, timers.next_us) if target.is_quiet else target.now_us)

    def sleep(self, duration_us: int) -> None:
        self.wait(lambda: False, duration_us)

    def settle(self) -> None:
        """Lets the device finish what it can without time passing."""
        self.wait(lambda: self._target.is_quiet, SECOND)

    def cancel_side_tasks(self) -> None:
        while self._side_tasks:
            self._side_tasks.popitem()[0].throw()

    def _run_side_tasks(self, wake_us: int) -> int:
        while ready := [
            task
            for task, (condition, deadline) in self._side_tasks.items()
            if self.now_us >= deadline or condition()
        ]:
            ready[0].parent = getcurrent()
            ready[0].switch()
            if ready[0].dead:
                del self._side_tasks[ready[0]]
        return min([wake_us, *(deadline for _, deadline in self._side_tasks.values())])
