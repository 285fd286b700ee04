"""Finds the files at and below a path in a state folder or a flash dump."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from pathlib import Path

from nimbus_emu.errors import BadInput
from nimbus_emu.flash.card_files import card_files
from nimbus_emu.flash.littlefs_files import littlefs_files
from nimbus_emu.flash.nvs_files import nvs_files
from nimbus_emu.flash.stored import Absent, StoredFile, path_of
from nimbus_emu.targets.state import check_image, check_state_folder
from nimbus_model.board.flash import partitions


@dataclass
class Listing:
    path: str
    files: list[StoredFile] = field(default_factory=list)
    # What is absent or damaged in one filesystem does not hide the others.
    notes: list[str] = field(default_factory=list)
    damage: list[str] = field(default_factory=list)


def _read_image(state: Path) -> bytes:
    try:
        if state.is_dir():
            check_state_folder(state)
            return (state / "flash.bin").read_bytes()
        check_image(state)
        return state.read_bytes()
    except OSError as error:
        raise BadInput(f"{error.filename or state}: {error.strerror}") from error


def _readers(state: Path) -> dict[str, Callable[[], Iterator[StoredFile]]]:
    image = _read_image(state)
    part = {name: image[offset : offset + size] for name, (offset, size) in partitions().items()}
    return {
        "card": lambda: card_files(state / "card", part["card"]),
        "flash": lambda: littlefs_files(part["littlefs"]),
        "nvs": lambda: nvs_files(part["nvs"]),
    }


def list_files(state: Path, path: str) -> Listing:
    readers, wanted = _readers(state), tuple(filter(None, path.split("/")))
    if wanted and wanted[0] not in readers:
        raise BadInput(f"{path}: a path starts with /card, /flash or /nvs")
    listing, chosen = Listing(path_of(wanted)), wanted[:1] or tuple(readers)
    for name in chosen:
        try:
            for file in readers[name]():
                if file.names[: len(wanted)] == wanted:
                    listing.files.append(file)
        except Absent as absent:
            listing.notes.append(str(absent))
        except BadInput as error:
            listing.damage.append(str(error))
    if not listing.files:
        if listing.damage or len(listing.notes) == len(chosen):
            raise BadInput(f"{state}: {'; '.join(listing.damage + listing.notes)}")
        if len(wanted) > 1:
            raise BadInput(f"{state}: no file at or below {listing.path}")
    listing.files.sort(key=lambda file: file.names)
    return listing
