"""The flash filesystem: real littlefs on the image, with esp_littlefs's default geometry."""

from collections.abc import Callable
from typing import TypeVar

from littlefs import LittleFSError, UserContext, lfs

from nimbus_model.board.flash import FlashImage, partitions
from nimbus_model.board.kernel import Kernel, Mutex
from nimbus_model.board.profile import Profile
from nimbus_model.board.tripwire import Tripwire

_BLOCK = 4096
_ERASED = b"\xff" * _BLOCK
_READ = lfs.LFSFileFlag(0x0001)
# Write only, create, append. littlefs-python's mode "a" would not create the file.
_APPEND = lfs.LFSFileFlag(0x0002 | 0x0100 | 0x0800)

T = TypeVar("T")


class _BlockDevice(UserContext):
    def __init__(self, image: FlashImage, start: int, profile: Profile, tripwire: Tripwire) -> None:
        self._tripwire = tripwire
        self._image, self._start, self._profile = image, start, profile
        self.busy_ns = 0

    def read(self, cfg: lfs.LFSConfig, block: int, off: int, size: int) -> bytearray:
        self.busy_ns += size * self._profile.flash_read_ns_per_byte
        return bytearray(self._image.read(self._start + block * _BLOCK + off, size))

    def prog(self, cfg: lfs.LFSConfig, block: int, off: int, data: bytes) -> int:
        self.busy_ns += len(data) * self._profile.flash_program_ns_per_byte
        return self._write("flash program", block * _BLOCK + off, data)

    def erase(self, cfg: lfs.LFSConfig, block: int) -> int:
        self.busy_ns += self._profile.flash_erase_us * 1000
        return self._write("flash erase", block * _BLOCK, _ERASED)

    def _write(self, medium: str, offset: int, data: bytes) -> int:
        # An exception cannot pass through littlefs, so a power cut is an error until it returns.
        part = self._tripwire.part_written(medium, data)
        self._image.write(self._start + offset, part)
        return 0 if len(part) == len(data) else LittleFSError.Error.LFS_ERR_IO


class LittlefsVolume:
    def __init__(
        self, image: FlashImage, kernel: Kernel, profile: Profile, tripwire: Tripwire | None = None
    ) -> None:
        self._tripwire = tripwire or Tripwire()
        partition = partitions()["littlefs"]
        self._kernel, self._lock = kernel, Mutex(kernel)
        self._device = _BlockDevice(image, partition.offset, profile, self._tripwire)
        self._config = lfs.LFSConfig(
            self._device,
            block_size=_BLOCK,
            block_count=partition.size // _BLOCK,
            read_size=128,
            prog_size=128,
            lookahead_size=128,
            cache_size=512,
            block_cycles=512,
        )
        self._fs = lfs.LFSFilesystem()
        self._mounted = False

    def mount(self) -> bool:
        """False when the partition holds no filesystem."""
        try:
            self._mounted = lfs.mount(self._fs, self._config) == 0
        except LittleFSError:
            return False
        return True

    def format(self) -> None:
        try:
            lfs.format(self._fs, self._config)
        finally:
            self._tripwire.check_power()
        self.mount()

    def unmount(self) -> None:
        """Frees littlefs's buffers. It writes nothing."""
        if self._mounted:
            self._mounted = False
            lfs.unmount(self._fs)

    def size(self, path: str) -> int | None:
        info = self._operate(lambda: lfs.stat(self._fs, path))
        return info.size if info and info.type == lfs.LFSStat.TYPE_REG else None

    def read(self, path: str, offset: int, length: int) -> bytes | None:
        def read_from(file: lfs.LFSFile) -> bytes:
            lfs.file_seek(self._fs, file, offset, 0)
            return lfs.file_read(self._fs, file, length)

        data = self._with_file(path, _READ, read_from)
        return data if data is not None and len(data) == length else None

    def append(self, path: str, data: bytes) -> bool:
        written = self._with_file(path, _APPEND, lambda file: lfs.file_write(self._fs, file, data))
        return written == len(data)

    def rename(self, old: str, new: str) -> bool:
        return self._operate(lambda: lfs.rename(self._fs, old, new)) == 0

    def remove(self, path: str) -> bool:
        return self._operate(lambda: lfs.remove(self._fs, path)) == 0

    def make_folder(self, path: str) -> bool:
        def make() -> int:
            try:
                return lfs.mkdir(self._fs, path)
            except LittleFSError as error:
                return 0 if error.code == LittleFSError.Error.LFS_ERR_EXIST else error.code

        return self._operate(make) == 0

    def names(self, folder: str) -> list[str] | None:
        def read_names() -> list[str]:
            handle = lfs.dir_open(self._fs, folder)
            try:
                entries = iter(lambda: lfs.dir_read(self._fs, handle), None)
                return [entry.name for entry in entries if entry and entry.name not in (".", "..")]
            finally:
                lfs.dir_close(self._fs, handle)

        return self._operate(read_names)

    def free_bytes(self) -> int:
        used = self._operate(lambda: lfs.fs_size(self._fs))
        return 0 if used is None else max(self._config.block_count - used, 0) * _BLOCK

    def _with_file(
        self, path: str, flags: lfs.LFSFileFlag, use: Callable[[lfs.LFSFile], T]
    ) -> T | None:
        def open_and_use() -> T:
            file = lfs.file_open(self._fs, path, flags)
            try:
                return use(file)
            finally:
                lfs.file_close(self._fs, file)

        return self._operate(open_and_use)

    def _operate(self, operation: Callable[[], T]) -> T | None:
        """Holds the filesystem for as long as the chip would have been busy."""
        with self._lock:
            try:
                result = operation()
            except LittleFSError:
                result = None
            self._tripwire.check_power()
            busy_ns, self._device.busy_ns = self._device.busy_ns, 0
            self._kernel.spend_us(busy_ns // 1000)
            return result
