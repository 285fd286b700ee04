"""The bases of verbs and checks."""

from abc import ABC, abstractmethod
from collections.abc import Iterable
from typing import Any, ClassVar, Protocol

from nimbus_emu.bench.bench import Bench
from nimbus_emu.bench.checks import check
from nimbus_emu.bench.crash_checks import CrashChecks
from nimbus_emu.bench.cursor import Cursor
from nimbus_emu.bench.snapshots import Snapshots
from nimbus_emu.errors import Location
from nimbus_emu.language.document import validate
from nimbus_emu.language.expect import CheckKey
from nimbus_emu.language.step import Step, VerbKey


class StepLoop(Protocol):
    """What a verb may use of the runner."""

    warnings: list[str]
    snapshots: Snapshots
    crashes: CrashChecks
    cursor: Cursor

    def step(self, step: Step, at: Location = ()) -> Any: ...


class Verb(VerbKey, ABC):
    """A kind of step. `NAME` is its key in a scenario, and `BODY` the type of that key's value.

    A scenario has one instance of each verb that it uses. The runner checks for crashes and
    evaluates the general keys of `expect`, so `run` checks only what is its own.
    """

    # Whether it may start while the device is not ready.
    WORKS_WHILE_DOWN: ClassVar[bool] = False
    # Whether it takes a turn of the device's main work, between which `heap_growth` is measured.
    IS_A_TURN: ClassVar[bool] = False
    # As in Wokwi: a crash is only a warning, unless the step has an `expect`.
    IS_UNCHECKED: ClassVar[bool] = False

    # Whether it lasts until all its effects have shown. Otherwise a check that something does not
    # happen waits until the device has fallen quiet.
    OUTLASTS_ITS_EFFECTS: ClassVar[bool] = False
    # Whether the device is left alone meanwhile, which `heap_growth` measures too.
    IS_IDLE: ClassVar[bool] = False

    def __init__(self, bench: Bench, runner: StepLoop) -> None:
        self.bench, self.runner = bench, runner

    @abstractmethod
    def run(self, body: Any, at: Location) -> Any:
        """Raises `CheckFailed`. `at` is the body's place in the file; pytest gets the result."""

    def do(self, step: dict[str, Any], at: Location) -> Any:
        """Runs another step, given as in a scenario, and returns its result."""
        return self.runner.step(validate(Step, step), at)

    def finish(self) -> None:
        """Checks what can be known only after the last step."""

    @classmethod
    def acknowledgement(cls, result: Any) -> Any:
        """What the device promised. A sweep holds it to that if it says the same under a fault."""
        return None

    @classmethod
    def promises(cls, body: Any, result: Any) -> Iterable[str]:
        """Texts that a device which acknowledged the step must hold, also after a power cut."""
        return ()

    def reading(self, result: Any) -> Any:
        """As a probe: what must be the same whenever the device holds the same."""
        return result


class Check(CheckKey, ABC):
    """A key that the `expect` of every step takes. An instance is made when the step starts."""

    def __init__(self, bench: Bench) -> None:
        self.bench = bench

    @abstractmethod
    def actual(self) -> Any:
        """What has happened since."""

    def verify(self, expected: Any, at: Location) -> None:
        check(self.NAME, expected, self.actual(), at)
