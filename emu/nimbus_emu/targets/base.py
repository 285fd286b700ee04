"""All that the runner may know of a target: serial bytes, connections, power, time and flash."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from dataclasses import dataclass
from enum import StrEnum
from pathlib import Path

from nimbus_emu.wire.link import Acceptor, Link, Peer


class Capability(StrEnum):
    HTTP = "http"
    SERVICES = "services"
    POWER = "power"
    FLASH = "flash"
    VIRTUAL_TIME = "virtual_time"
    CPP = "cpp"


@dataclass(frozen=True)
class Hardware:
    has_card: bool = True
    seed: int = 0
    # Copied, and left as it is.
    start_from: Path | None = None
    # Used in place, and kept afterwards.
    state_dir: Path | None = None


class Target(ABC):
    """One device. The runner creates it powered off, and always closes it."""

    on_serial: Callable[[bytes], None]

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
    def bench_settings(self) -> dict[str, str]:
        """What else the firmware needs to reach those servers: at least `caCert`."""

    @abstractmethod
    def read_settings(self) -> dict[str, str]: ...

    @abstractmethod
    def write_settings(self, settings: dict[str, str], erase: bool = False) -> None:
        """Change NVS while the power is off."""

    @abstractmethod
    def close(self) -> None: ...


@dataclass(frozen=True)
class Backend:
    """A kind of target that is ready to be used. It can be sent to another process."""

    name: str
    firmware: str
    capabilities: frozenset[Capability]
    create: Callable[[Hardware], Target]
