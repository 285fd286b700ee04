"""Every file and NVS key of a state, by names such as `card:/mem/vectors.jsonl`."""

from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from nimbus_emu.targets.state import FILLER, State
from nimbus_model.board import nvs_format
from nimbus_model.board.flash import FlashImage, partitions
from nimbus_model.board.kernel import Kernel
from nimbus_model.board.littlefs_volume import LittlefsVolume
from nimbus_model.board.profile import n16r8

Content = bytes | nvs_format.Value


@contextmanager
def _mounted(image: FlashImage) -> Iterator[LittlefsVolume | None]:
    flash = LittlefsVolume(image, Kernel(), n16r8())
    try:
        yield flash if flash.mount() else None
    finally:
        flash.unmount()


def _paths_below(flash: LittlefsVolume, folder: str) -> Iterator[tuple[str, int]]:
    for name in flash.names(folder or "/") or ():
        if (size := flash.size(path := f"{folder}/{name}")) is None:
            yield from _paths_below(flash, path)
        else:
            yield path, size


def read_stores(state: State, is_wanted: Callable[[str], object]) -> dict[str, Content]:
    stores: dict[str, Content] = {}
    with closing(FlashImage(state.flash)) as image, _mounted(image) as flash:
        for (space, key), value in nvs_format.decode(image.read(*partitions()["nvs"])).items():
            if is_wanted(name := f"nvs:{space}/{key}"):
                stores[name] = value
        for path, size in _paths_below(flash, "") if flash else ():
            if flash and is_wanted(name := f"flash:{path}"):
                stores[name] = flash.read(path, 0, size) or b""
    card = state.card or state.folder / "card.out"
    for file in filter(Path.is_file, card.glob("**/*")):
        if file.name != FILLER and is_wanted(name := f"card:/{file.relative_to(card).as_posix()}"):
            stores[name] = file.read_bytes()
    return stores


def replace_store(state: State, name: str, content: Content | None) -> None:
    """While the power is off. `None` removes it."""
    medium, _, path = name.partition(":")
    if medium == "card":
        file = (state.card or state.folder / "card.out") / path.lstrip("/")
        file.unlink(missing_ok=True)
        if isinstance(content, bytes):
            file.write_bytes(content)
        return
    with closing(FlashImage(state.flash)) as image, _mounted(image) as flash:
        if medium == "nvs":
            partition, (space, _, key) = partitions()["nvs"], path.partition("/")
            contents = nvs_format.decode(image.read(*partition))
            contents.pop((space, key), None)
            contents |= {(space, key): content} if isinstance(content, nvs_format.Value) else {}
            image.write(partition.offset, nvs_format.encode(contents, partition.size))
        elif flash:
            flash.remove(path)
            if isinstance(content, bytes):
                flash.append(path, content)
