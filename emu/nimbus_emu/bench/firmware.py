"""The little that the bench must know of a firmware."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any, ClassVar

from nimbus_emu.bench.holdings import Holdings
from nimbus_emu.bench.rig import HTTP_TIMEOUT, Rig
from nimbus_emu.console.monitor import Boot, Monitor
from nimbus_emu.errors import CheckFailed
from nimbus_emu.language.document import FirmwareKey
from nimbus_emu.language.step import Step
from nimbus_emu.plugins import Project
from nimbus_emu.services.network import Network
from nimbus_emu.targets.base import Dialect, Hardware
from nimbus_emu.wire.http import Request, Response
from nimbus_emu.wire.timers import Timers


class Firmware(FirmwareKey):
    """How to provision a firmware, know that it is alive, and read its heap and its data.

    Each device gets an instance, before its first boot. Every method has a default that does
    nothing, so a subclass overrides only what its firmware can do.
    """

    # Keys in its JSON whose values differ between targets, which `diff` leaves out.
    MASKED_KEYS: ClassVar[frozenset[str]] = frozenset()
    # What it logs when it restarts for lack of memory, which a sweep accepts.
    OUT_OF_MEMORY: ClassVar[str | None] = None
    # Whether some verbs are turns of its main work. Otherwise `heap_growth` counts every step.
    HAS_TURNS: ClassVar[bool] = False
    # A step that must still work after any fault of a sweep.
    HEALTH_STEP: ClassVar[dict[str, Any] | None] = None
    # How its console starts the answer to a line that it does not know, and to one that it refuses.
    UNKNOWN_LINE: ClassVar[str] = "Unrecognized command"
    REFUSED_LINE: ClassVar[str] = "Command returned non-zero error code"
    # A run fails when the free heap falls below this, unless it has a `heap_floor` of its own.
    HEAP_FLOOR: ClassVar[int] = 1024
    # How long it may rest after a failure before that step works again.
    RECOVERY_US: ClassVar[int] = 0
    # Source files that only set the test up, and in which a sweep makes nothing fail.
    TEST_HOOKS: ClassVar[tuple[str, ...]] = ()
    # Patterns for its files and NVS keys that `read_stored` covers, or that hold nothing of value.
    KNOWN_STORES: ClassVar[tuple[str, ...]] = ()
    # For `--against`: better names for places in its traffic, by a pattern for their start.
    PLACE_NAMES: ClassVar[Mapping[str, str]] = {}

    def __init__(self, rig: Rig, hardware: Hardware) -> None:
        self.rig = rig

    @classmethod
    def dialect(cls) -> Dialect:
        return Dialect()

    @classmethod
    def new_monitor(cls, dialect: Dialect) -> Monitor:
        return Monitor(dialect.ready)

    @classmethod
    def new_network(cls, timers: Timers, date: Callable[[], int], keeps_traffic: bool) -> Network:
        return Network(timers, date, keeps_traffic)

    @classmethod
    def without_time_of_day(cls, text: str) -> str:
        """For `diff`, because the targets take different times."""
        return text

    def on_ready(self) -> None:
        """It has just printed its ready line. This may send, and must not wait."""

    def wait_until_started(self) -> None:
        """After the ready line, so that steps always start from the same state."""

    def check_first_boot(self) -> None:
        """Raises `BadInput` if it could not start as the scenario's `device` says."""

    def is_at_work(self) -> bool:
        """Whether it has shown that it has work in hand. This must not wait."""
        return False

    def patience_us(self, request: Request) -> int:
        """The longest that it may take to answer."""
        return HTTP_TIMEOUT

    def wait_until_idle(self) -> None:
        """Returns once it has done the work that was due."""

    def wait_for_long_work(self) -> None:
        """Returns once nothing that it has started could still change what it holds."""

    def check_alive(self) -> None:
        """Raises `CheckFailed` if it hangs."""

    def erase_settings(self) -> None:
        """While the power is off."""
        self.rig.target.write_settings({}, erase=True)

    def provision(self) -> None:
        """Gives it its keys again, if they were erased."""

    def set_date(self, date: int) -> None:
        raise CheckFailed("this firmware's clock cannot be set")

    def http_headers(self, token: str | None = None) -> dict[str, str]:
        """What lets a request in: the device's own token, or this one."""
        return {} if token is None else {"authorization": f"Bearer {token}"}

    def note_answer(self, request: Request, response: Response, boot: Boot) -> None:
        """`boot` is the one that got the request."""

    def glance_at_figures(self) -> dict[str, int]:
        """As `read_figures`, but gives none if the firmware is too busy to answer at once."""
        return {}

    def read_figures(self) -> dict[str, int]:
        """Asks for its heap and stack figures, as docs/extending/plugins.md names them."""
        return {}

    def read_stored(self, steps: Sequence[Step]) -> Holdings:
        """What it holds after these steps."""
        return Holdings()

    def touch_stores(self) -> None:
        """Stores something and removes it again. An earlier error often does its harm only then."""

    def accept_names_of(self, other: Project) -> None:
        """For `--against`: lets scripted answers use the field names of that other version."""

    def floors(self) -> dict[str, int]:
        """Heap figures that matter to it, for the report's chart."""
        return {}

    def play_back(self, recording: Sequence[Any]) -> dict[int, Any]:
        """Answers from the scenario's recording. The result fills with what each entry answered."""
        return {}

    def watch(self) -> None:
        """Called whenever time moves. It may raise `CheckFailed`."""

    def finish(self, verbs: set[str]) -> Iterable[str]:
        """Its last checks, after steps with these verbs. Returns warnings."""
        return ()
