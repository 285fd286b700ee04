"""How other tasks get work done by the turn task, the only one that writes."""

from collections import deque
from collections.abc import Callable

from nimbus_model.board.kernel import Kernel, Signal

_CAPACITY = 8


class Inbox:
    def __init__(self, kernel: Kernel) -> None:
        self.jobs: deque[Callable[[], None]] = deque()
        self.arrived = Signal(kernel)

    def push(self, job: Callable[[], None]) -> bool:
        if len(self.jobs) == _CAPACITY:
            return False
        self.jobs.append(job)
        self.arrived.notify()
        return True

    def withdraw(self, job: Callable[[], None] | None) -> bool:
        if not job or job not in self.jobs:
            return False
        self.jobs.remove(job)
        return True
