"""Names the call stacks of a target."""

from collections.abc import Iterable
from contextlib import suppress
from functools import cache
from pathlib import Path

from nimbus_emu.console.backtrace import CannotDecode, Elf, brief
from nimbus_model.board.tripwire import Site

_MODEL = "/nimbus_model/firmware/"
_NOT_THE_FIRMWARE = ("port/posix/", "/include/", "/littlefs-")


class Sites:
    def __init__(self, elf: Path | None, sources: Path, sites: Iterable[Site]) -> None:
        addresses = {
            f"0x{each:08x}" for site in set(sites) for each in site if isinstance(each, int)
        }
        places: dict[str, str] = {}
        if elf and addresses:
            with suppress(CannotDecode):
                places = Elf(elf, sources).decode(addresses)
        self._places = {int(address, 16): brief(place) for address, place in places.items()}
        self.frames = cache(self._frames)

    def _frames(self, site: Site) -> tuple[str, ...]:
        """The firmware's own, innermost first, as `function at file:line`."""
        places = (each if isinstance(each, str) else self._places.get(each, "") for each in site)
        return tuple(each for each in places if is_firmware(each))

    def lines(self, site: Site, most: int = 8) -> list[str]:
        return [f"  {frame}" for frame in self.frames(site)[:most]]

    def without_libraries(self, site: Site) -> Site:
        """Of a library's frames, only the innermost is kept."""
        is_library = [
            isinstance(each, int) and " at " not in self._places.get(each, "") for each in site
        ]
        first = is_library.index(True) if any(is_library) else None
        return tuple(each for at, each in enumerate(site) if not is_library[at] or at == first)


def is_firmware(place: str) -> bool:
    _, _, file = place.rpartition(" at ")
    if ".py:" in file:
        return _MODEL in file
    return " at " in place and not any(part in file for part in _NOT_THE_FIRMWARE)
