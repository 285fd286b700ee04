"""A device's lasting state: `flash.bin`, laid out as on the chip, and the card as a folder."""

import json
import shutil
import struct
import tempfile
from collections.abc import Mapping
from contextlib import ExitStack, closing
from pathlib import Path, PurePosixPath

from filelock import FileLock, Timeout

from nimbus_emu.errors import BadInput
from nimbus_emu.targets.base import Hardware
from nimbus_emu.targets.flash_conditions import put_in_condition
from nimbus_model.board import nvs_format
from nimbus_model.board.card_volume import CardVolume
from nimbus_model.board.flash import FlashImage, Partition, partitions
from nimbus_model.board.kernel import Kernel
from nimbus_model.board.littlefs_volume import LittlefsVolume
from nimbus_model.board.profile import n16r8

VERSION = 1
FILLER = "FILLER.BIN"
_SPACE = "nimbus"
_BLOCK = 4096
_TABLE_OFFSET = 0x8000
_TABLE_ENTRY = struct.Struct("<2sxxII16s4x")


def check_state_folder(folder: Path) -> None:
    try:
        version = json.loads((folder / "state.json").read_bytes())["version"]
        is_newer = version > VERSION
    except (OSError, ValueError, KeyError, TypeError):
        raise BadInput(f"{folder}: not a state folder; it has no readable state.json") from None
    if is_newer:
        raise BadInput(f"{folder}: state version {version} needs a newer nimbus-emu")
    check_image(folder / "flash.bin")


def check_image(image: Path) -> None:
    if not image.is_file():
        raise BadInput(f"{image}: no such file or folder")
    size, whole = image.stat().st_size, n16r8().flash_bytes
    if size != whole:
        raise BadInput(f"{image}: has {size:,} bytes, but a dump of the flash has {whole:,}")
    with image.open("rb") as file:
        file.seek(_TABLE_OFFSET)
        entries = _TABLE_ENTRY.iter_unpack(file.read(0xC00))
    table = {
        label.rstrip(b"\0").decode("latin-1"): Partition(offset, length)
        for magic, offset, length, label in entries
        if magic == b"\xaa\x50"
    }
    if table and any(table.get(name) != partitions()[name] for name in ("nvs", "littlefs")):
        raise BadInput(f"{image}: its partition table is not this firmware's")


class State:
    def __init__(self, hardware: Hardware) -> None:
        with ExitStack() as cleanup:
            self.folder = hardware.state_dir or Path(
                cleanup.enter_context(tempfile.TemporaryDirectory(prefix="nimbus-emu-"))
            )
            self.flash = self.folder.absolute() / "flash.bin"
            self._card_in, self._card_out = (
                self.folder.absolute() / name for name in ("card", "card.out")
            )
            self.card = self._card_in if hardware.has_card else None
            try:
                self._prepare(hardware, cleanup)
            except OSError as error:
                raise BadInput(f"{error.filename or self.folder}: {error.strerror}") from error
            self._cleanup = cleanup.pop_all()

    def read_settings(self) -> dict[str, str]:
        return {
            key: value.data.decode(errors="replace")
            for (space, key), value in self._read_nvs().items()
            if space == _SPACE and value.type == nvs_format.STRING
        }

    def write_settings(self, settings: dict[str, str], erase: bool) -> None:
        contents = {} if erase else self._read_nvs()
        for key, value in settings.items():
            contents[_SPACE, key] = nvs_format.Value(nvs_format.STRING, value.encode())
        partition = partitions()["nvs"]
        try:
            encoded = nvs_format.encode(contents, partition.size)
        except nvs_format.NvsFull:
            raise BadInput("the device's settings do not fit in NVS") from None
        with closing(FlashImage(self.flash)) as image:
            image.write(partition.offset, encoded)

    def change_card(self, action: str) -> None:
        inside, outside = self._card_in, self._card_out
        filler = (inside if self.card else outside) / FILLER
        filler.parent.mkdir(exist_ok=True)
        if action == "remove" and self.card:
            inside.rename(outside)
            self.card = None
        elif action == "insert" and not self.card:
            self.card = inside if inside.exists() else outside.rename(inside)
        elif action == "fill":
            with filler.open("wb") as file:
                file.truncate(n16r8().card_bytes)
        elif action == "free":
            filler.unlink(missing_ok=True)

    def scratch_folder(self) -> Path:
        """For files that are no part of the state. It goes when the state is closed."""
        return Path(self._cleanup.enter_context(tempfile.TemporaryDirectory(prefix="nimbus-emu-")))

    def close(self) -> None:
        # A state that is kept has its card in one place, whatever the scenario did with it.
        with self._cleanup:
            if self._card_out.exists() and not self._card_in.exists():
                self._card_out.rename(self._card_in)

    def _read_nvs(self) -> nvs_format.Contents:
        with closing(FlashImage(self.flash)) as image:
            return nvs_format.decode(image.read(*partitions()["nvs"]))

    def _prepare(self, hardware: Hardware, cleanup: ExitStack) -> None:
        self.folder.mkdir(parents=True, exist_ok=True)
        if any(self.folder.iterdir()):
            check_state_folder(self.folder)
        else:
            with self.flash.open("wb") as file:
                file.truncate(n16r8().flash_bytes)
            (self.folder / "state.json").write_text(json.dumps({"version": VERSION}) + "\n")
        if hardware.state_dir:
            try:
                cleanup.enter_context(FileLock(self.folder / "lock", timeout=0))
            except Timeout:
                raise BadInput(f"{self.folder}: another device is using this state") from None
        if hardware.start_from:
            self._copy(hardware.start_from)
        if self.card:
            self.card.mkdir(exist_ok=True)
        if hardware.files:
            self._add_files(hardware.files)
        if hardware.flash:
            with closing(FlashImage(self.flash)) as image:
                put_in_condition(image, hardware.flash, hardware.seed)

    def _add_files(self, files: Mapping[str, bytes]) -> None:
        with closing(FlashImage(self.flash)) as image, ExitStack() as mounted:
            flash = LittlefsVolume(image, Kernel(), n16r8())
            if not self.card and not flash.mount():
                flash.format()
            mounted.callback(flash.unmount)
            volume = CardVolume(self.card, Kernel(), n16r8()) if self.card else flash
            for path, content in files.items():
                for folder in PurePosixPath(path).parents[-2::-1]:
                    volume.make_folder(str(folder))
                volume.remove(path)
                if not volume.append(path, content):
                    raise BadInput(f"the seeded data does not fit on the device, at {path}")

    def _copy(self, source: Path) -> None:
        if source.is_dir():
            check_state_folder(source)
            if self.card and (source / "card").is_dir():
                # Without the source's permissions: the copy must be writable.
                shutil.copytree(source / "card", self.card, copy_function=shutil.copyfile)
                for folder in (self.card, *filter(Path.is_dir, self.card.rglob("*"))):
                    folder.chmod(0o700)
            source /= "flash.bin"
        else:
            check_image(source)
        with source.open("rb") as old, closing(FlashImage(self.flash)) as new:
            for offset in range(0, n16r8().flash_bytes, _BLOCK):
                if (block := old.read(_BLOCK)) != bytes(_BLOCK):
                    new.write(offset, block)
