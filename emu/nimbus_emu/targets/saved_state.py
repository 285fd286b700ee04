"""Puts a state folder back as it was, under a device that still has its files open."""

import os
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from nimbus_emu.targets.state import State

_BLOCK = 4096
_HOLE = bytes(_BLOCK)


def _blocks(image: int) -> Iterator[tuple[int, bytes]]:
    """Without the holes, which are nearly all of it."""
    end = 0
    # Seeking for data fails once there is no more.
    with suppress(OSError):
        while True:
            start = os.lseek(image, end, os.SEEK_DATA)
            end = os.lseek(image, start, os.SEEK_HOLE)
            yield from ((at, os.pread(image, _BLOCK, at)) for at in range(start, end, _BLOCK))


def _card_entries(folder: str) -> Iterator[os.DirEntry[str]]:
    """Each folder before what it holds."""
    for entry in os.scandir(folder):
        if entry.name != "flash.bin":
            yield entry
        if entry.is_dir():
            yield from _card_entries(entry.path)


class SavedState:
    """A file on the card only ever grows, so a hard link and its size are a copy of it."""

    def __init__(self, state: State) -> None:
        self._flash, self._root = state.flash, str(state.folder)
        with self._flash.open("rb") as image:
            self._blocks = dict(_blocks(image.fileno()))
        self._links = state.scratch_folder()
        self._folders: list[str] = []
        self._files: dict[str, tuple[Path, os.stat_result]] = {}
        for entry in _card_entries(self._root):
            if entry.is_dir():
                self._folders.append(entry.path)
            else:
                os.link(entry.path, link := self._links / str(len(self._files)))
                self._files[entry.path] = link, entry.stat()

    def restore(self) -> None:
        with self._flash.open("r+b") as image:
            for at, block in _blocks(image.fileno()):
                if block != (old := self._blocks.get(at, _HOLE)):
                    os.pwrite(image.fileno(), old, at)
        unchanged = set()
        for entry in reversed([*_card_entries(self._root)]):
            if self._is_unchanged(entry):
                unchanged.add(entry.path)
            else:
                os.rmdir(entry.path) if entry.is_dir() else os.unlink(entry.path)
        for folder in self._folders:
            if folder not in unchanged:
                os.mkdir(folder)
        for path in self._files.keys() - unchanged:
            link, status = self._files[path]
            os.truncate(link, status.st_size)
            os.link(link, path)

    def _is_unchanged(self, entry: os.DirEntry[str]) -> bool:
        if entry.is_dir() or entry.path not in self._files:
            return entry.is_dir() and entry.path in self._folders
        old, now = self._files[entry.path][1], entry.stat()
        return (old.st_ino, old.st_size) == (now.st_ino, now.st_size)
