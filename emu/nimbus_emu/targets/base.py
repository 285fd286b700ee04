"""All that the runner may know of a target: serial bytes, connections, power, time and flash."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Collection, Mapping, Set
from dataclasses import dataclass, field
from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING, Any, ClassVar, Literal, Protocol

from nimbus_emu.errors import TargetUnavailable
from nimbus_emu.plugins import Part, Project
from nimbus_emu.targets.options import Choice
from nimbus_emu.wire.link import Acceptor, DeadLink, Link, Peer

if TYPE_CHECKING:
    from nimbus_model.board.tripwire import Note, Tripwire

Route = Literal["up", "refused", "silent", "stalled_handshake", "bad_certificate"]


class Capability(StrEnum):
    HTTP = "http"
    NIMBUS = "nimbus"
    WRITES = "writes"
    PROVISIONING = "provisioning"
    SOFT_REBOOT = "soft_reboot"
    POWER = "power"
    FLASH = "flash"
    CARD = "card"
    VIRTUAL_TIME = "virtual_time"
    EXACT_HEAP = "exact_heap"
    EXACT_STACK = "exact_stack"
    TRIPWIRE = "tripwire"
    CPP = "cpp"
    SERVICES = "services"
    ROUTES = "routes"
    FIGURES = "figures"
    CURRENT_PORT = "current_port"


EVERYTHING: frozenset[str] = frozenset(Capability)
ON_A_CHIP = EVERYTHING - {
    Capability.EXACT_STACK,
    Capability.VIRTUAL_TIME,
    Capability.EXACT_HEAP,
    Capability.CARD,
    Capability.TRIPWIRE,
    Capability.ROUTES,
}


class Converse(Protocol):
    def __call__(
        self, line: str, answer: str, timeout_s: float = ..., repeat_after_s: float = ...
    ) -> str:
        """Sends a console line, and returns what matched the regular expression `answer`."""


@dataclass(frozen=True)
class Dialect:
    """What a target must know of the firmware. The defaults are those of the shipped one."""

    # The name of its `Firmware`, unless that is the default one.
    firmware: str | None = None
    ready: str = "^READY mode="
    http_port: int | None = 80
    # Console lines to send after the first boot.
    provision: tuple[str, ...] = ()
    reboot: str | None = "REBOOT"
    # Of a target's capabilities, those that this firmware can make use of.
    abilities: frozenset[str] = frozenset(Capability)
    # Whether it can carry its connections over the serial line.
    has_tunnel: bool = True
    # For a board that holds its owner's data: restarts it, after replacing its settings if given.
    restart_board: Callable[[Converse, dict[str, str] | None], None] | None = None
    # What else its `Firmware` was told, such as the rest of a profile.
    details: Any = None
    line_end: str = "\n"


@dataclass(frozen=True)
class Hardware:
    has_card: bool = True
    seed: int = 0
    # Copied, and left as it is.
    start_from: Path | None = None
    # Used in place, and kept afterwards.
    state_dir: Path | None = None
    # Put on the card, or without one on flash, before the first boot.
    files: Mapping[str, bytes] = field(default_factory=dict)
    has_psram: bool = True
    # What then becomes of the flash filesystem: `blank`, `corrupt` or `full`.
    flash: str | None = None
    # The bytes of a TLS session's send buffer, where they are not the profile's.
    tls_send_buffer: int | None = None


class Target(Part, ABC):
    """One device. The bench creates it powered off, and always closes it."""

    KIND = "target"
    # The fields of `Choice` that it takes.
    OPTIONS: ClassVar[tuple[str, ...]] = ()

    on_serial: Callable[[bytes], None]
    # Only for a target with that capability. After its cut, the power returns at once.
    tripwire: "Tripwire"
    on_power_cut: Callable[[], None]
    # Whether it has `saved` and `enter_branch`. Otherwise a sweep replays the earlier steps.
    can_branch = False
    # Whether it may use the cheapest TLS handshake, which also allocates alike in every run.
    is_hurried = False
    # Whether `inspect` is to cover the heaps. It must be set before the power is on.
    watches_heap = False

    @classmethod
    def doctor(cls) -> str:
        """Says how far it is usable on this machine, or raises `TargetUnavailable`."""
        return "usable"

    @classmethod
    def backend(cls, choice: Choice, dialect: Dialect) -> "Backend":
        """Does what all its devices share, such as building the firmware."""
        raise TargetUnavailable(f"{cls.__name__} has no `backend` method")

    @property
    @abstractmethod
    def now_us(self) -> int: ...

    @abstractmethod
    def advance(self, until_us: int) -> None:
        """Run until the device has said or sent something, or the time is reached."""

    @property
    @abstractmethod
    def is_quiet(self) -> bool:
        """Whether the device has nothing more to do or say until time passes."""

    @abstractmethod
    def power_on(self) -> None: ...

    @abstractmethod
    def power_off(self) -> None: ...

    @abstractmethod
    def write_serial(self, data: bytes) -> None: ...

    @abstractmethod
    def connect(self, peer: Peer) -> Link:
        """Open a connection to the device's HTTP server."""

    @abstractmethod
    def expose(self, host: str, accept: Acceptor) -> str:
        """Serve `host`, by its name if possible. Returns an address that needs no name server."""

    @abstractmethod
    def authority_pem(self) -> str:
        """The certificate that signs those servers'."""

    @abstractmethod
    def firmware_options(self) -> dict[str, object]:
        """What the firmware's test hooks must be told on this target."""

    @abstractmethod
    def read_settings(self) -> dict[str, str]: ...

    @abstractmethod
    def write_settings(self, settings: dict[str, str], erase: bool = False) -> None:
        """Change NVS while the power is off."""

    def change_route(self, host: str, route: Route) -> None:
        """What new connections to `host` meet. Only for a target with `routes`."""
        raise NotImplementedError

    def times_dialled(self, host: str) -> int | None:
        """Whatever the connection then met. None when it cannot tell."""
        return None

    def refused_connections(self) -> Collection[str]:
        """The names and addresses that the device has dialled, and that nothing was exposed at."""
        return ()

    def change_card(self, action: str) -> None:
        """`remove`, `insert`, `fill` or `free`. Only for a target with that capability."""
        raise NotImplementedError

    def inspect(self) -> "list[Note]":
        """What the port has noted since the last call, and what its tasks are doing now."""
        return []

    def before_step(self, number: int) -> None:
        """Where a debugger may stop it. The first step is 1."""

    def saved(self) -> Callable[[], None]:
        """Returns the function that undoes what a branch has stored."""
        raise NotImplementedError

    def enter_branch(self) -> None:
        """In a forked process: from now on it drives a copy of the device."""

    @abstractmethod
    def close(self) -> None: ...


class SerialOnly(Target):
    """A target that has no way to the harness's loopback. `Tunnelled` gives it one."""

    def connect(self, peer: Peer) -> Link:
        peer.closed()
        return DeadLink()

    def expose(self, host: str, accept: Acceptor) -> str:
        return ""

    def authority_pem(self) -> str:
        return ""


@dataclass(frozen=True)
class Backend:
    """A kind of target that is ready to be used. It can be sent to another process."""

    name: str
    firmware: str
    capabilities: frozenset[str]
    create: Callable[[Hardware], Target]
    dialect: Dialect = field(default_factory=Dialect)
    # The file that names the addresses of its backtraces.
    elf: Path | None = None
    project: Project = field(default_factory=Project)
    # For the reason of a skip: words such as "without --url", each with what that would give.
    remedies: tuple[tuple[str, frozenset[str]], ...] = ()
    # There is only one such device, so scenarios take turns.
    is_single: bool = False

    def lack(self, missing: Set[str]) -> str:
        hints = (f" {words}" for words, gives in self.remedies if missing <= gives)
        return f"needs {', '.join(sorted(missing))}, which {self.name} lacks{next(hints, '')}"
