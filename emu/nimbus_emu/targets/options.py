"""What the user asks to run on. The command line and the pytest plugin share these options."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from nimbus_emu.plugins import Project
from nimbus_model.sources import FIRMWARE_DIR

SWEEP_KINDS = ("power", "storage", "alloc", "network", "schedule")


def flag_of(name: str) -> str:
    return name.replace("_", "-")


def _option(help: str, kind: Any, metavar: str | None = None) -> dict[str, Any]:
    """`kind` is the type of its value."""
    return {"help": help, "kind": kind, "metavar": metavar}


@dataclass(frozen=True)
class Choice:
    target: str | None = field(
        default=None,
        metadata=_option(
            "One that `doctor` lists. Default: model, or what --firmware, --image or --port "
            "implies.",
            str,
            "NAME",
        ),
    )
    firmware: Path | None = field(
        default=None,
        metadata=_option("Your own copy of idf_component/, rebuilt when it changes.", Path, "DIR"),
    )
    seed: int = field(default=0, metadata=_option("Seeds the device's random numbers.", int, "N"))
    image: Path | None = field(
        default=None,
        metadata=_option(
            "qemu, espemu, wokwi: run this flash image instead of building one.", Path, "FILE"
        ),
    )
    profile: Path | None = field(
        default=None,
        metadata=_option("Describes an image or a board that is not Nimbus.", Path, "FILE"),
    )
    port: str | None = field(
        default=None, metadata=_option("board: its serial port or a pyserial URL.", str, "PORT")
    )
    url: str | None = field(default=None, metadata=_option("board: its HTTP address.", str, "URL"))
    reprovision: bool = field(
        default=False,
        metadata=_option("board: ERASE its keys and memory before each scenario.", bool),
    )
    tunnel: bool = field(
        default=False, metadata=_option("native, qemu: carry connections over serial.", bool)
    )
    sanitize: bool = field(
        default=False, metadata=_option("native: build with ASan and UBSan.", bool)
    )
    elf: Path | None = field(
        default=None,
        metadata=_option("Decodes the backtraces of an --image or a board.", Path, "FILE"),
    )
    plugin: tuple[Path, ...] = field(
        default=(),
        metadata=_option(
            "A Python file with verbs, services or targets of your own.", Path, "FILE"
        ),
    )

    races: bool = field(
        default=False,
        metadata=_option("native: report data races and orders of locks that can deadlock.", bool),
    )
    coverage: Path | None = field(
        default=None, metadata=_option("native: write the C++ code's coverage here.", Path, "DIR")
    )
    gdb: bool = field(default=False, metadata=_option("native, qemu: stop it under gdb.", bool))
    gdb_at: str | None = field(
        default=None,
        metadata=_option("Where: start (the default), crash, or a step's number.", str, "WHERE"),
    )

    @property
    def stops_at(self) -> str | None:
        return self.gdb_at or ("start" if self.gdb else None)

    @property
    def flavour(self) -> str:
        """Which build for `native` this needs."""
        wanted = {
            "sanitize": self.sanitize,
            "races": self.races,
            "debug": self.coverage or self.stops_at,
        }
        return "+".join(name for name, is_wanted in wanted.items() if is_wanted)

    @property
    def project(self) -> Project:
        files = tuple(dict.fromkeys(Path(path).resolve() for path in self.plugin))
        return Project(files, Path(self.firmware or FIRMWARE_DIR).absolute())

    def describe_build(self, build: str) -> str:
        origin = (
            f"the C++ firmware in {self.firmware}" if self.firmware else "the shipped C++ firmware"
        )
        checks = " under ASan and UBSan" if self.sanitize else " under TSan" * self.races
        return f"{origin}{checks} (build {build.rpartition('-')[2]})"

    @property
    def name(self) -> str:
        native = self.firmware or self.tunnel or self.flavour
        implied = {"board": self.port, "qemu": self.image, "native": native}
        return self.target or next((name for name, given in implied.items() if given), "model")
