"""Finds the parts that the harness is made of: verbs, checks, services, targets and firmwares.

A part is a class with a `NAME`. The built-in ones are found in their folders and a user's in their
file, in the same way, so no list repeats them.
"""

import hashlib
import importlib.util
import inspect
import json
import pkgutil
import sys
import traceback
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from types import ModuleType
from typing import Any, ClassVar, TypeVar

from nimbus_emu.errors import BadInput
from nimbus_emu.files import read_text
from nimbus_model.sources import FIRMWARE_DIR

PartT = TypeVar("PartT", bound="Part")

_ENTRY_POINTS = "nimbus_emu"
_DATA_BYTES_MAX = 4_000_000
_BUILT_IN = {
    "verb": ("verbs", "nimbus.verbs"),
    "check": ("verbs", "nimbus.verbs"),
    "service": ("services", "nimbus.services"),
    "target": ("nimbus.targets", "targets"),
    "firmware": ("bench.profile", "nimbus.firmware"),
}
# By path, for worker processes to load as well.
loaded_files: dict[Path, ModuleType] = {}


class Part:
    KIND: ClassVar[str]
    NAME: ClassVar[str]
    # The attributes that a part must set, and those of them that no two may share.
    REQUIRED: ClassVar[tuple[str, ...]] = ()
    UNIQUE: ClassVar[tuple[str, ...]] = ("NAME",)


def load_file(path: Path) -> ModuleType:
    if path not in loaded_files:
        name = f"nimbus_plugin_{hashlib.sha256(bytes(path)).hexdigest()[:12]}"
        spec = importlib.util.spec_from_file_location(name, path)
        if not path.is_file() or not spec or not spec.loader:
            raise BadInput(f"{path}: no such Python file")
        module = sys.modules[name] = importlib.util.module_from_spec(spec)
        try:
            spec.loader.exec_module(module)
        except Exception as error:
            frames = traceback.extract_tb(error.__traceback__)
            line = "".join(
                [f":{each.lineno}" for each in frames if each.filename == str(path)][-1:]
            )
            raise BadInput(f"{path}{line}: {type(error).__name__}: {error}") from error
        if not list(_parts_in(module, Part)):
            raise BadInput(f"{path}: it defines no verb, check, service, target or firmware")
        loaded_files[path] = module
    return loaded_files[path]


def _parts_in(module: ModuleType, base: type[PartT]) -> Iterator[type[PartT]]:
    for each in vars(module).values():
        is_own = isinstance(each, type) and each.__module__ == module.__name__
        if not is_own or not issubclass(each, base):
            continue
        if "NAME" in vars(each):
            yield each
        elif isinstance(vars(each).get("name"), str):
            raise BadInput(f"{module.__file__}: {each.__name__} has a `name`; write it `NAME`")


def _modules_below(module: ModuleType) -> Iterator[ModuleType]:
    yield module
    for found in pkgutil.walk_packages(getattr(module, "__path__", []), f"{module.__name__}."):
        yield importlib.import_module(found.name)


@cache
def _installed() -> list[ModuleType]:
    # Slow to import, and --help needs none.
    from importlib.metadata import entry_points

    modules: list[ModuleType] = []
    for entry in entry_points(group=_ENTRY_POINTS):
        try:
            modules += _modules_below(importlib.import_module(entry.module))
        except Exception as error:
            raise BadInput(f"the installed plug-in {entry.name} does not load: {error}") from error
    return modules


def _objection(part: type[Part], others: Iterable[type[Part]]) -> str:
    unset = (name for name in part.REQUIRED if not hasattr(part, name))
    if lacking := sorted([*getattr(part, "__abstractmethods__", ()), *unset]):
        return f"lacks {', '.join(lacking)}"
    public = (each for name, each in vars(part).items() if name[0] != "_")
    if any(map(inspect.iscoroutinefunction, public)):
        return "has an async method, which would never run"
    for other in others:
        for name in part.UNIQUE if other is not part else ():
            if getattr(other, name) == getattr(part, name):
                return f"has a {name} that exists already, in {inspect.getfile(other)}"
    return ""


def blame(error: Exception) -> str | None:
    """The line of a plug-in file that an exception came through, with the exception."""
    frames = traceback.extract_tb(error.__traceback__)
    own = [each for each in frames if Path(each.filename) in loaded_files]
    return f"{own[-1].filename}:{own[-1].lineno}: {error!r}" if own else None


@cache
def _find(base: type[PartT], files: tuple[Path, ...]) -> dict[str, type[PartT]]:
    roots = (importlib.import_module(f"nimbus_emu.{name}") for name in _BUILT_IN[base.KIND])
    built_in = (module for root in roots for module in _modules_below(root))
    found: dict[str, type[PartT]] = {}
    for module in (*built_in, *_installed(), *map(load_file, files)):
        for part in _parts_in(module, base):
            if objection := _objection(part, found.values()):
                raise BadInput(f"{module.__file__}: the {base.KIND} `{part.NAME}` {objection}")
            found[part.NAME] = part
    return found


@cache
def _data_path(sources: Path, name: str) -> Path:
    return sources / "data" / name


@cache
def _read_json(path: Path, changed_ns: int) -> Any:
    try:
        return json.loads(read_text(path, _DATA_BYTES_MAX))
    except (ValueError, RecursionError) as error:
        raise BadInput(f"{path}: not valid JSON: {error}") from None


@dataclass(frozen=True)
class Project:
    """What a user brings: plug-in files, and their own copy of the firmware."""

    plugins: tuple[Path, ...] = ()
    sources: Path = FIRMWARE_DIR

    def parts(self, base: type[PartT]) -> dict[str, type[PartT]]:
        """By name."""
        return _find(base, self.plugins)  # type: ignore[arg-type]

    def part(self, base: type[PartT], name: str) -> type[PartT] | None:
        """Without importing the others, where a built-in one has a module of its name."""
        for folder in _BUILT_IN[base.KIND] if name.isidentifier() else ():
            with suppress(ModuleNotFoundError):
                for each in _parts_in(importlib.import_module(f"nimbus_emu.{folder}.{name}"), base):
                    return each
        return self.parts(base).get(name)

    def data(self, name: str) -> Any:
        """A JSON file of the firmware's `data/`. Callers share the result."""
        try:
            path = _data_path(self.sources, name)
            return _read_json(path, path.stat().st_mtime_ns)
        except (FileNotFoundError, NotADirectoryError):
            # A copy that is older than the file uses the shipped one.
            return _read_json(_data_path(FIRMWARE_DIR, name), 0)

    def limit(self, name: str) -> int:
        return int(self.data("limits.json")[name])

    @contextmanager
    def in_use(self) -> Iterator[None]:
        """Meanwhile scenarios are read with its verbs and its firmware's data."""
        token = _in_use.set(self)
        try:
            yield
        finally:
            _in_use.reset(token)


_in_use: ContextVar[Project | None] = ContextVar("project", default=None)


def current_project() -> Project:
    return _in_use.get() or Project()
