"""An ESP32-S3 image in Wokwi. The simulation runs in slices, so time is the simulated chip's."""

import asyncio
import importlib.util
import itertools
import os
from collections.abc import Coroutine, Iterator
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import Any

from nimbus_emu.errors import TargetUnavailable
from nimbus_emu.targets.base import ON_A_CHIP, Backend, Capability, Dialect, Hardware, SerialOnly
from nimbus_emu.targets.chosen_image import chosen_image, usable_with_an_image
from nimbus_emu.targets.emulated import EmulatedTarget
from nimbus_emu.targets.image import ERASED, flashed_state
from nimbus_emu.targets.options import Choice
from nimbus_emu.targets.tunnel import through_serial
from nimbus_emu.targets.wokwi_project import DIAGRAM

_CHUNK = 4096
# Each slice costs round trips to the service, so they grow while nothing happens.
_SHORTEST_SLICE_US = 25_000
_LONGEST_SLICE_US = 1_000_000
_SILENCE_US = 5_000_000
_PATIENCE_S = 180


def _written_parts(image: bytes) -> Iterator[tuple[int, bytes]]:
    def is_written(at: int) -> bool:
        return image[at : at + _CHUNK] != ERASED * _CHUNK

    for written, run in itertools.groupby(range(0, len(image), _CHUNK), is_written):
        if written:
            offsets = list(run)
            yield offsets[0], image[offsets[0] : offsets[-1] + _CHUNK]


def wokwi_token() -> str:
    if not importlib.util.find_spec("wokwi_client"):
        raise TargetUnavailable("needs wokwi-client: pip install 'wokwi-client~=0.5.1'")
    if token := os.environ.get("WOKWI_CLI_TOKEN"):
        return token
    raise TargetUnavailable("needs WOKWI_CLI_TOKEN. Get one at https://wokwi.com/dashboard/ci")


class WokwiTarget(SerialOnly, EmulatedTarget):
    NAME, OPTIONS = "wokwi", ("firmware", "image", "elf", "profile")

    @classmethod
    def doctor(cls) -> str:
        wokwi_token()
        return usable_with_an_image()

    @classmethod
    def backend(cls, choice: Choice, dialect: Dialect) -> Backend:
        token, (image, firmware, elf) = wokwi_token(), chosen_image(choice, "wokwi")
        # The service has no power switch, and does not hand the flash back.
        able = ON_A_CHIP - {Capability.POWER}
        able -= set() if dialect.has_tunnel else {Capability.HTTP, Capability.SERVICES}
        backend = Backend(cls.NAME, firmware, able, partial(cls, token, image), elf=elf)
        return through_serial(backend) if dialect.has_tunnel else backend

    def __init__(self, token: str, image: Path, hardware: Hardware) -> None:
        # Imported here, so that `doctor` works without this extra.
        from wokwi_client import WokwiClient

        super().__init__(hardware, flashed_state(image, hardware))
        self._loop = asyncio.Runner()
        self._client = WokwiClient(token)
        self._input = self._output = b""
        self._now_us = 0
        self._slice_us = _SHORTEST_SLICE_US
        self._has_spoken = False

    @property
    def now_us(self) -> int:
        return self._now_us

    @property
    def is_quiet(self) -> bool:
        return not self._input and self._slice_us > _SHORTEST_SLICE_US

    def power_on(self) -> None:
        self._call(self._start())

    def power_off(self) -> None:
        with suppress(TargetUnavailable):
            self._call(self._client.disconnect())

    def advance(self, until_us: int) -> None:
        if self._input:
            self._slice_us = _SHORTEST_SLICE_US
        step_us = min(until_us - self._now_us, self._slice_us) if self.is_quiet else self._slice_us
        self._now_us += max(step_us, 1)
        self._call(self._run_until(self._now_us))
        output, self._output = self._output, b""
        self._slice_us = (
            _SHORTEST_SLICE_US if output else min(self._slice_us * 2, _LONGEST_SLICE_US)
        )
        if output:
            self._has_spoken = True
            self.on_serial(output)
        elif not self._has_spoken and self._now_us > _SILENCE_US:
            raise TargetUnavailable(
                "Wokwi is running, but UART0 is silent: not even the ROM's banner came"
            )

    def write_serial(self, data: bytes) -> None:
        self._input += data

    def firmware_options(self) -> dict[str, object]:
        # It has the real Wi-Fi stack, for which the ballast stands.
        return {}

    def close(self) -> None:
        try:
            super().close()
        finally:
            self._loop.close()

    def _call(self, action: Coroutine[Any, Any, None]) -> None:
        from websockets.exceptions import WebSocketException
        from wokwi_client.exceptions import WokwiError

        try:
            self._loop.run(asyncio.wait_for(action, _PATIENCE_S))
        except (WokwiError, WebSocketException, OSError, RuntimeError) as error:
            problem = str(error) or "it stopped answering"
            raise TargetUnavailable(
                f"the Wokwi service failed, not the firmware: {problem}"
            ) from error

    async def _start(self) -> None:
        from wokwi_client import FlashSection

        await self._client.connect()
        await self._client.upload_text("diagram.json", DIAGRAM)
        sections = []
        for offset, data in _written_parts(self.state.flash.read_bytes()):
            sections.append(FlashSection(offset, f"flash-{offset:x}.bin"))
            await self._client.upload(sections[-1].file, data)
        await self._client.start_simulation(firmware=sections, flash_size=16, pause=True)
        self._client.serial_monitor(self._collect)
        # A round trip, so that the monitor is listening before the first byte.
        await asyncio.sleep(0)
        await self._client.pause_simulation()

    async def _run_until(self, time_us: int) -> None:
        data, self._input = self._input, b""
        if data:
            await self._client.serial_write(data)
        await self._client.wait_until_simulation_time(time_us / 1e6)

    def _collect(self, data: bytes) -> None:
        self._output += data
