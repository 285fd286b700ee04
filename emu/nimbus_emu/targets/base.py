"""All that the runner may know of a target: serial bytes, connections, power, time and flash."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING, Literal

from nimbus_emu.wire.link import Acceptor, DeadLink, Link, Peer

if TYPE_CHECKING:
    from nimbus_model.board.tripwire import Tripwire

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


@dataclass(frozen=True)
class Dialect:
    """How to talk to the firmware. The defaults are Nimbus's."""

    is_nimbus: bool = True
    ready: str = "^READY mode="
    http_port: int | None = 80
    # Console lines to send after the first boot.
    provision: tuple[str, ...] = ()
    reboot: str | None = "REBOOT"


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


class Target(ABC):
    """One device. The runner creates it powered off, and always closes it."""

    on_serial: Callable[[bytes], None]
    # Only for a target with that capability. After its cut, the power returns at once.
    tripwire: "Tripwire"
    on_power_cut: Callable[[], None]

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
        """Serve `host` over TLS. Returns the address that the firmware must dial."""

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
        """What new connections to `host` meet. Only for a target with a tripwire."""
        raise NotImplementedError

    def change_card(self, action: str) -> None:
        """`remove`, `insert`, `fill` or `free`. Only for a target with that capability."""
        raise NotImplementedError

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
    capabilities: frozenset[Capability]
    create: Callable[[Hardware], Target]
    dialect: Dialect = field(default_factory=Dialect)
    # The file that names the addresses of its backtraces.
    elf: Path | None = None
