"""What an image's flash holds when a scenario starts, and what is kept when it ends."""

import hashlib
import struct
from contextlib import closing

import pytest

from nimbus_emu.errors import BadInput
from nimbus_emu.flash.littlefs_files import littlefs_files
from nimbus_emu.targets import fat_card
from nimbus_emu.targets.base import Hardware
from nimbus_emu.targets.image import check_elf, flashed_state
from nimbus_model.board.flash import partitions
from tests.targets.conftest import BLANK_IMAGE

SECTOR, SECTORS = 4096, 2282
FILES = {"/mem/files/notes/a-long-name.md": b"Text" * 3000, "/mem/vectors.jsonl": b"{}\n"}


def card_partition(moves=0, rounds=0):
    """An empty FAT12 volume under wear levelling whose spare sector has moved that often."""
    boot = b"\xeb\xfe\x90MSDOS5.0" + struct.pack(
        "<HBHBHHBH", SECTOR, 1, 1, 2, 512, SECTORS, 0xF8, 1
    )
    sectors = [boot.ljust(510, b"\0") + b"\x55\xaa", b"\xf8\xff\xff", b"\xf8\xff\xff"]
    sectors += [b""] * (SECTORS - len(sectors))
    sectors = sectors[rounds:] + sectors[:rounds]
    sectors.insert(moves, b"spare")
    state = struct.pack("<III", 0, SECTORS + 1, rounds).ljust(64, b"\0") + bytes(16 * moves)
    body = b"".join(sector.ljust(SECTOR, b"\0") for sector in sectors) + state
    return body.ljust(partitions()["card"].size, b"\xff")


@pytest.fixture
def image(tmp_path):
    def write(partition):
        (tmp_path / "image.bin").write_bytes(BLANK_IMAGE[: partitions()["card"].offset] + partition)
        return tmp_path / "image.bin"

    return write


def stored_in(state, name):
    offset, size = partitions()[name]
    return state.flash.read_bytes()[offset : offset + size]


def test_seeded_files_reach_the_flash_of_a_device_without_a_card(blank_image):
    hardware = Hardware(has_card=False, files={"/data/vectors.jsonl": b"facts"})
    with closing(flashed_state(blank_image, hardware)) as state:
        [file] = littlefs_files(stored_in(state, "littlefs"))
        assert (file.path, file.read()) == ("/flash/data/vectors.jsonl", b"facts")


def test_a_flash_condition_reaches_the_flash(blank_image):
    with closing(flashed_state(blank_image, Hardware(flash="full"))) as state:
        assert sum(file.size for file in littlefs_files(stored_in(state, "littlefs"))) > 4_000_000


@pytest.mark.parametrize(("moves", "rounds"), [(0, 0), (2, 0), (900, 3)])
def test_card_files_go_into_the_partition_and_come_back(image, tmp_path, moves, rounds):
    hardware, seen = Hardware(files=FILES, state_dir=tmp_path / "state"), tmp_path / "seen"
    seen.mkdir()
    with closing(flashed_state(image(card_partition(moves, rounds)), hardware)) as state:
        partition = stored_in(state, "card")
        assert partition[moves * SECTOR :].startswith(b"spare")
        fat_card.copy_from_volume(fat_card.volume_in(partition), SECTOR, seen)
    for folder in (seen, tmp_path / "state/card"):
        assert {path: (folder / path[1:]).read_bytes() for path in FILES} == FILES


@pytest.mark.parametrize(
    ("partition", "size", "cause"),
    [(b"", 10, "no usable FAT volume"), (card_partition(), 10_000_000, "do not fit")],
    ids=["no card", "too large"],
)
def test_card_files_that_cannot_be_placed_are_refused(image, partition, size, cause):
    with pytest.raises(BadInput, match=cause):
        flashed_state(image(partition), Hardware(files={"/mem/big": bytes(size)}))


def test_the_elf_file_of_another_build_is_refused(tmp_path):
    image, elf = tmp_path / "image.bin", tmp_path / "app.elf"
    elf.write_bytes(b"\x7fELF" + bytes(60))
    description = b"\x32\x54\xcd\xab".ljust(144, b"\0") + hashlib.sha256(elf.read_bytes()).digest()
    image.write_bytes(BLANK_IMAGE[:0x10020] + description)
    check_elf(elf, image)
    elf.write_bytes(b"\x7fELF" + bytes(61))
    with pytest.raises(BadInput, match="not the ELF file that"):
        check_elf(elf, image)
