"""An ESP32-S3 image in Espressif's esp-emu, whose EN pin serves as the power switch."""

import os
import shutil
import socket
import subprocess
import time
from contextlib import ExitStack, closing
from functools import partial
from pathlib import Path
from typing import NoReturn

from nimbus_emu.errors import TargetUnavailable
from nimbus_emu.targets.base import ON_A_CHIP, Backend, Capability, Dialect, Hardware, SerialOnly
from nimbus_emu.targets.chosen_image import chosen_image, usable_with_an_image
from nimbus_emu.targets.emulated import EmulatedTarget
from nimbus_emu.targets.emulator_process import die_with_parent
from nimbus_emu.targets.image import FlashedState
from nimbus_emu.targets.options import Choice
from nimbus_emu.targets.tunnel import through_serial
from nimbus_emu.targets.wall_clock import WallClockTarget
from nimbus_emu.wire.link import Link, Peer
from nimbus_emu.wire.sockets import LOOPBACK, Reactor, free_port

_WIFI = {"staSsid": "myssid", "staPass": "mypassword"}
_PATIENCE_S = 30
_LAST_OUTPUT_S = 0.05
# Relative to the emulator's folder, because a command's arguments cannot hold spaces.
_FLASH_COPY = "flash.bin"


def find_espemu() -> str:
    if program := shutil.which(os.environ.get("NIMBUS_ESPEMU") or "esp-emu"):
        return os.path.abspath(program)
    raise TargetUnavailable(
        "there is no esp-emu. Install it from https://github.com/espressif/esp-emulator, "
        "and put it on the PATH or name it in NIMBUS_ESPEMU"
    )


class EspEmuTarget(SerialOnly, EmulatedTarget, WallClockTarget):
    NAME, OPTIONS = "espemu", ("firmware", "image", "elf", "profile")

    @classmethod
    def doctor(cls) -> str:
        find_espemu()
        return usable_with_an_image()

    @classmethod
    def backend(cls, choice: Choice, dialect: Dialect) -> Backend:
        program, (image, firmware, elf) = find_espemu(), chosen_image(choice, "board")
        create = partial(cls, program, image, dialect.http_port)
        able = ON_A_CHIP if dialect.has_tunnel else ON_A_CHIP - {Capability.SERVICES}
        backend = Backend(cls.NAME, firmware, able, create, elf=elf)
        # It cannot be kept from the internet and still reach the stand-ins by its own network.
        return through_serial(backend) if dialect.has_tunnel else backend

    def __init__(
        self, program: str, image: Path, http_port: int | None, hardware: Hardware
    ) -> None:
        state = FlashedState(image, hardware, has_slot=True)
        super().__init__(hardware, state)
        self._program, self._guest_http_port, self._sd_image = program, http_port, state.sd_image
        self._folder, self._reactor = state.scratch_folder(), Reactor()
        self._running = ExitStack()
        self._process: subprocess.Popen[bytes] | None = None
        self._http_port = 0
        self._is_on = False
        self._silent_since: float | None = None

    def power_on(self) -> None:
        if not self._process:
            self._launch()
        # It holds the flash in memory, so what was changed while it was off must be written.
        shutil.copyfile(self.state.flash, self._folder / _FLASH_COPY)
        self._command(f"write-region 0 {_FLASH_COPY}")
        while self._receive(_LAST_OUTPUT_S):
            pass
        self._command("en high")
        self._is_on, self._silent_since = True, time.monotonic()

    def power_off(self) -> None:
        if not self._is_on:
            return
        self._is_on = False
        self._command("en low")
        self._command(f"read-region 0 {self.profile.flash_bytes} {_FLASH_COPY}")
        shutil.copyfile(self._folder / _FLASH_COPY, self.state.flash)

    def connect(self, peer: Peer) -> Link:
        return self._reactor.connect(self._http_port, peer)

    def firmware_options(self) -> dict[str, object]:
        # It runs the real Wi-Fi stack, for which the ballast stands.
        return {}

    def write_settings(self, settings: dict[str, str], erase: bool = False) -> None:
        super().write_settings({**settings, **_WIFI}, erase)

    def close(self) -> None:
        # The emulator goes before the state does, which reads its card.
        with closing(self.state), closing(self._reactor), self._running:
            self.power_off()

    def _arguments(self, uart_port: int, control_port: int) -> list[str]:
        # Restricted, it still forwards DNS, so that gets a server on loopback.
        network = ["user", "restrict=yes", f"dns={LOOPBACK}"]
        if self._guest_http_port:
            network.append(f"hostfwd=tcp:{LOOPBACK}:{self._http_port}-:{self._guest_http_port}")
        options = {
            "--chip": "esp32s3",
            "--firmware": _FLASH_COPY,
            "--psram-size": "8M",
            "--net": ",".join(network),
            "--wifi-ssid": _WIFI["staSsid"],
            "--wifi-password": _WIFI["staPass"],
            "--uart-tcp": f"{LOOPBACK}:{uart_port}",
            "--control-tcp": f"{LOOPBACK}:{control_port}",
            **({"--sd": str(self._sd_image)} if self._sd_image else {}),
        }
        return [word for option in options.items() for word in option]

    def _launch(self) -> None:
        uart_port, control_port, self._http_port = free_port(), free_port(), free_port()
        shutil.copyfile(self.state.flash, self._folder / _FLASH_COPY)
        with (self._folder / "log").open("wb") as log:
            self._process = subprocess.Popen(
                [self._program, *self._arguments(uart_port, control_port)],
                cwd=self._folder,
                env={**os.environ, "ESP_EMU_DISABLE_AUTOUPDATES": "1"},
                stdin=subprocess.DEVNULL,
                stdout=log,
                stderr=log,
                start_new_session=True,
                preexec_fn=die_with_parent,
            )
        self._running.enter_context(self._process)
        self._running.callback(self._process.kill)
        self._control = self._running.enter_context(self._dial(control_port))
        self._answers = self._running.enter_context(self._control.makefile("rb"))
        # It has started by itself, and its first lines went to nobody.
        self._command("en low")
        self._uart = self._running.enter_context(self._dial(uart_port))

    def _dial(self, port: int) -> socket.socket:
        deadline = time.monotonic() + _PATIENCE_S
        while self._process and self._process.poll() is None and time.monotonic() < deadline:
            try:
                return socket.create_connection((LOOPBACK, port), _PATIENCE_S)
            except ConnectionRefusedError:
                time.sleep(0.01)
        self._fail("it did not open its ports")

    def _command(self, line: str) -> None:
        try:
            self._control.sendall(f"{line}\n".encode())
            answer = self._answers.readline().decode(errors="replace").strip()
        except OSError as error:
            answer = str(error)
        if not answer.startswith("ok"):
            self._fail(f"its answer to `{line}` was {answer!r}; try `esp-emu update`")

    def _receive(self, timeout_s: float) -> bytes:
        self._uart.settimeout(timeout_s)
        try:
            return self._uart.recv(65_536) or self._fail("it closed UART0")
        except TimeoutError:
            return b""
        except OSError as error:
            self._fail(str(error))

    def _fail(self, problem: str) -> NoReturn:
        self._is_on = False
        last_words = (self._folder / "log").read_bytes()[-1500:].decode(errors="replace")
        raise TargetUnavailable(f"esp-emu itself failed, not the firmware: {problem}\n{last_words}")

    def _write_serial(self, data: bytes) -> None:
        if self._is_on:
            try:
                self._uart.settimeout(_PATIENCE_S)
                self._uart.sendall(data)
            except OSError as error:
                self._fail(str(error))

    def _read_serial(self, timeout_s: float) -> bytes:
        self._reactor.poll(0 if self._is_on else timeout_s)
        data = self._receive(timeout_s) if self._is_on else b""
        if data:
            self._silent_since = None
        elif self._silent_since and time.monotonic() - self._silent_since > _PATIENCE_S:
            raise TargetUnavailable(
                "esp-emu is running, but UART0 is silent: not even the ROM's banner came"
            )
        return data
