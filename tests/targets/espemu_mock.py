"""esp-emu's command line, UART socket and control channel, as its guides describe them.

The chip is the `native` program that NIMBUS_MOCK_CHIP names, so this tests the `espemu` driver and
says nothing about the emulator.
"""

import argparse
import os
import shutil
import socket
import subprocess
from pathlib import Path

from nimbus_emu.targets import fat_card
from nimbus_emu.targets.native import port_environment

parser = argparse.ArgumentParser(allow_abbrev=False)
parser.add_argument("--chip", choices=["esp32s3"], required=True)
parser.add_argument("--psram-size", choices=["0", "4M", "8M", "16M", "32M", "64M"])
for flag in ("firmware", "net", "wifi-ssid", "wifi-password", "uart-tcp", "control-tcp", "sd"):
    parser.add_argument(f"--{flag}")
given = parser.parse_args()
assert os.environ["ESP_EMU_DISABLE_AUTOUPDATES"] == "1"
assert {"restrict=yes", "dns=127.0.0.1"} <= {*given.net.split(",")}


def listen(address):
    host, port = address.split(":")
    assert host == "127.0.0.1"
    return socket.create_server((host, int(port)))


class Board:
    def __init__(self):
        # Stands for its memory: the firmware file is read once, and never written.
        self.flash = Path(shutil.copy(given.firmware, "memory.bin")).absolute()
        self.card = Path("slot").absolute() if given.sd else None
        self.uart_server, self.uart, self.chip = listen(given.uart_tcp), None, None
        # It has booted before anyone could connect, and that boot has written to the flash.
        with self.flash.open("r+b") as flash:
            flash.seek(0x9000)
            flash.write(b"\xff" * 0x6000)

    def en_high(self):
        self.uart = self.uart or self.uart_server.accept()[0]
        if self.card:
            self.card.mkdir(exist_ok=True)
            fat_card.copy_from_volume(bytearray(Path(given.sd).read_bytes()), 512, self.card)
        environment = port_environment(self.flash, self.card, seed=1, free_running=1)
        program = os.environ["NIMBUS_MOCK_CHIP"]
        self.chip = subprocess.Popen([program], env=environment, stdin=self.uart, stdout=self.uart)

    def en_low(self):
        if not self.chip:
            return
        self.chip.kill()
        self.chip.wait()
        if self.card:
            volume = fat_card.new_sd_card(Path(given.sd).stat().st_size)
            fat_card.copy_to_volume(self.card, volume, 512)
            Path(given.sd).write_bytes(volume)

    def obey(self, words):
        match words:
            case ["en", "high"]:
                self.en_high()
            case ["en", "low"] if not os.environ.get("NIMBUS_MOCK_IS_OLD"):
                self.en_low()
            case ["write-region", "0", file]:
                shutil.copyfile(file, self.flash)
            case ["read-region", "0", length, file]:
                Path(file).write_bytes(self.flash.read_bytes()[: int(length, 0)])
            case _:
                return "err: unknown command"
        return "ok"


board = Board()
with listen(given.control_tcp).accept()[0].makefile("rw") as control:
    for line in control:
        print(board.obey(line.split()), file=control, flush=True)
