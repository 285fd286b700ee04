"""Stands where Espressif's QEMU would, and boots the POSIX firmware in a real x86 QEMU.

It swaps the machine, the drive and the network card, and passes every other argument on. So it
tests the `qemu` driver. It says nothing about the ESP32-S3.
"""

import json
import os
import sys

OCTAL_PSRAM = "driver=ssi_psram,property=is_octal,value=true"
HARMLESS = "driver=PIIX4_PM,property=disable_s3,value=1"
SWAPS = {"esp32s3": "pc", "8M": "256M", OCTAL_PSRAM: HARMLESS}


def swapped(argument):
    argument = SWAPS.get(argument, argument).replace("model=open_eth", "model=virtio-net-pci")
    return argument.replace("if=mtd", "if=virtio,cache=unsafe")


if sys.argv[1:] == ["-machine", "help"]:
    print("esp32s3    (a shim)")
elif sys.argv[1:] == ["--version"]:
    print("QEMU emulator version 9.2.2")
else:
    boot = json.loads(os.environ["NIMBUS_SHIM_BOOT"])
    os.execvp("qemu-system-x86_64", ["qemu-system-x86_64", *map(swapped, sys.argv[1:]), *boot])
