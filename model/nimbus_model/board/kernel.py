"""Tasks, virtual time and the task watchdog.

Tasks are greenlets, so model code blocks where the C++ does and reads like it.
"""

import math
from collections.abc import Callable
from dataclasses import dataclass, field

from greenlet import GreenletExit, getcurrent, greenlet

Condition = Callable[[], object]


def _never() -> bool:
    return False


class WatchdogExpired(Exception):
    def __init__(self, task: str) -> None:
        self.task = task


@dataclass(slots=True)
class _Task:
    name: str
    fiber: greenlet
    until_us: float = 0
    condition: Condition = field(default=_never)


class Kernel:
    def __init__(self) -> None:
        self.now_us = 0
        self._tasks: list[_Task] = []
        self._running: _Task | None = None
        self._halted = False
        self._watched: _Task | None = None
        self._watchdog_us = 0
        self._watchdog_deadline_us: float = math.inf
        self._fed_us = 0
        self.longest_watchdog_gap_us = 0
        self._locks: dict[str, Mutex] = {}

    @property
    def running_task(self) -> str:
        return self._running.name if self._running else "main"

    @property
    def uptime_ms(self) -> int:
        return self.now_us // 1000

    def start(self, name: str, body: Callable[[], object]) -> None:
        self._tasks.append(_Task(name, greenlet(body)))

    def named_lock(self, name: str) -> "Mutex":
        """For a lock that is a static variable in the C++."""
        return self._locks.setdefault(name, Mutex(self))

    def block(self, condition: Condition, timeout_us: float) -> None:
        """Let the other tasks run until `condition` holds or the time is up."""
        task = self._running
        if self._halted:
            raise GreenletExit
        if task is not None and task.fiber.parent is not None:
            task.condition, task.until_us = condition, self.now_us + timeout_us
            task.fiber.parent.switch()

    def spend_us(self, duration: int) -> None:
        if duration > 0:
            self.block(_never, duration)

    def sleep_ms(self, duration: int) -> None:
        self.spend_us(duration * 1000)

    def arm_watchdog(self, timeout_ms: int) -> None:
        self._watched, self._watchdog_us = self._running, timeout_ms * 1000
        self._fed_us = self.now_us
        self.feed_watchdog()

    def feed_watchdog(self) -> None:
        if self._running is self._watched:
            gap_us, self._fed_us = self.now_us - self._fed_us, self.now_us
            self.longest_watchdog_gap_us = max(self.longest_watchdog_gap_us, gap_us)
            self._watchdog_deadline_us = self.now_us + self._watchdog_us

    def run(self, limit_us: int, has_news: Condition) -> None:
        """Run until every task is blocked, and either there is news or the limit is reached."""
        caller = getcurrent()
        while True:
            if self._watched and self.now_us >= self._watchdog_deadline_us:
                raise WatchdogExpired(self._watched.name)
            wake_us, ran = self._watchdog_deadline_us, False
            for task in self._tasks:
                if self.now_us >= task.until_us or task.condition():
                    self._running, ran = task, True
                    task.fiber.parent = caller
                    task.fiber.switch()
                    self._running = None
                elif task.until_us < wake_us:
                    wake_us = task.until_us
            if not ran:
                if has_news() or self.now_us >= limit_us:
                    return
                self.now_us = int(min(wake_us, limit_us))

    def halt(self) -> None:
        """Unwind every task. From here on, none can spend time, so none can store anything."""
        self._halted = True
        for task in self._tasks:
            if task.fiber:
                task.fiber.parent = getcurrent()
                task.fiber.throw()


class Mutex:
    def __init__(self, kernel: Kernel) -> None:
        self._kernel = kernel
        self._held = False

    def acquire(self, timeout_ms: float = math.inf) -> bool:
        until_us = self._kernel.now_us + timeout_ms * 1000
        while self._held:
            if self._kernel.now_us >= until_us:
                return False
            self._kernel.block(lambda: not self._held, until_us - self._kernel.now_us)
        self._held = True
        return True

    def release(self) -> None:
        self._held = False

    def __enter__(self) -> None:
        self.acquire()

    def __exit__(self, *error: object) -> None:
        self.release()


class Signal:
    """A notification that is kept until a wait consumes it."""

    def __init__(self, kernel: Kernel) -> None:
        self._kernel = kernel
        self._notified = False

    def notify(self) -> None:
        self._notified = True

    def wait(self, timeout_ms: int, also: Condition = _never) -> None:
        self._kernel.block(lambda: self._notified or also(), timeout_ms * 1000)
        self._notified = False
