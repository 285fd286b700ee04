"""One boot of the board, from reset to the next reset or power cut."""

import random
from collections.abc import Callable, Mapping
from pathlib import Path

from nimbus_model.board.card_volume import CardVolume
from nimbus_model.board.fallible_volume import FallibleVolume
from nimbus_model.board.flash import FlashImage
from nimbus_model.board.heap import Heap
from nimbus_model.board.kernel import Kernel, WatchdogExpired
from nimbus_model.board.littlefs_volume import LittlefsVolume
from nimbus_model.board.network import Network, Server
from nimbus_model.board.nvs import Nvs
from nimbus_model.board.profile import Profile
from nimbus_model.board.tripwire import PowerLost, Tripwire


class Restart(Exception):
    """Raised by firmware to reset the chip."""


class Abort(Exception):
    """Raised by firmware where the C++ calls abort()."""


HARDWARE = {
    "Light ring": True,
    "Screen": True,
    "Microphone": False,
    "Speaker": False,
    "Battery": False,
}


class Board:
    def __init__(
        self,
        profile: Profile,
        flash: Path,
        card: Path | None,
        servers: Mapping[str, Server],
        seed: int,
        tripwire: Tripwire | None = None,
    ) -> None:
        self.profile = profile
        self.kernel = Kernel()
        self.internal = Heap(
            profile.internal_heap, lambda size: self._log_refusal(size, "internal")
        )
        self.psram = Heap(profile.psram, lambda size: self._log_refusal(size, "psram"))
        self._image = FlashImage(flash)
        tripwire = tripwire or Tripwire()
        self.nvs = Nvs(self._image, self.kernel, profile, tripwire)
        self._littlefs = LittlefsVolume(self._image, self.kernel, profile, tripwire)
        self.flash = FallibleVolume(self._littlefs, "flash", self.kernel, tripwire)
        real_card = CardVolume(card, self.kernel, profile, tripwire) if card else None
        self.card = real_card and FallibleVolume(real_card, "card", self.kernel, tripwire)
        self.network = Network(self.internal, profile.socket_bytes, servers, tripwire)
        self.random = random.Random(seed)
        self.uart_input = b""
        self.uart_output = b""

    def boot(self, firmware: Callable[["Board"], None], soft_reset: bool) -> None:
        cause = "0xc (RTC_SW_CPU_RST)" if soft_reset else "0x1 (POWERON)"
        self.print("ESP-ROM:esp32s3-20210327\r\nBuild:Mar 27 2021")
        self.print(f"rst:{cause},boot:0x8 (SPI_FAST_FLASH_BOOT)")
        self.kernel.start("main", lambda: self._run_main(firmware))

    def run(self, limit_us: int) -> bool:
        """Run until there is output or the limit is reached. False when the chip has reset."""
        try:
            self.kernel.run(limit_us, lambda: self.uart_output or self.network.changed)
        except (Restart, PowerLost):
            return self._reset()
        except WatchdogExpired as expired:
            self._report_watchdog(expired.task)
        except Abort:
            self.print("\r\nabort() was called at PC 0x00000000 on core 0")
        else:
            return True
        self.print("\r\nRebooting...")
        return self._reset()

    def power_off(self) -> None:
        self.kernel.halt()
        self._littlefs.unmount()
        self._image.close()

    def start_task(self, name: str, stack_bytes: int, body: Callable[[], object]) -> None:
        if not self.internal.allocate(stack_bytes):
            self.log("E", "port", f"no memory for the stack of {name}")
            raise Abort
        self.kernel.start(name, body)

    def mount_flash(self) -> None:
        if not self._littlefs.mount():
            self.log("W", "littlefs", "no filesystem, formatting")
            self._littlefs.format()

    def uart_read(self, capacity: int, timeout_ms: int) -> bytes:
        if not self.uart_input:
            self.kernel.block(lambda: self.uart_input, timeout_ms * 1000)
        data, self.uart_input = self.uart_input[:capacity], self.uart_input[capacity:]
        return data

    def print(self, line: str) -> None:
        self.uart_output += line.encode() + b"\r\n"

    def log(self, level: str, tag: str, message: str) -> None:
        self.print(f"{level} ({self.kernel.uptime_ms}) {tag}: {message}")

    def _reset(self) -> bool:
        # The reset clears this figure, and the firmware has had no chance to print it.
        self.log("I", "port", f"reset with minheap={self.internal.lowest_free}")
        return False

    def _log_refusal(self, size: int, heap: str) -> None:
        task = self.kernel.running_task
        self.log("W", "heap", f"allocation failed: size={size} heap={heap} task={task}")

    def _run_main(self, firmware: Callable[["Board"], None]) -> None:
        firmware(self)
        self.kernel.block(lambda: False, float("inf"))

    def _report_watchdog(self, task: str) -> None:
        for line in (
            "Task watchdog got triggered. The following tasks/users did not reset the watchdog "
            "in time:",
            f" - {task} (CPU 0)",
            "Tasks currently running:",
            f"CPU 0: {task}",
            "Aborting.",
        ):
            self.log("E", "task_wdt", line)
