"""Finds a QEMU that can emulate the ESP32-S3."""

import importlib.util
import os
import re
import shutil
import subprocess
from pathlib import Path

from nimbus_emu.errors import TargetUnavailable

_PROGRAM = "qemu-system-xtensa"
_INSTALL = "python $IDF_PATH/tools/idf_tools.py install qemu-xtensa"
_VERSION = re.compile(rb"version (\d+)\.(\d+)\.(\d+)")
# Espressif's releases that have the ESP32-S3, and those that have its PSRAM too.
_FIRST_WITH_THE_CHIP, _FIRST_WITH_PSRAM = (8, 0, 0), (9, 2, 2)


def _candidates() -> list[str]:
    if given := os.environ.get("NIMBUS_QEMU"):
        return [given]
    tools = Path(os.environ.get("IDF_TOOLS_PATH") or Path.home() / ".espressif")
    installed = sorted(tools.glob(f"tools/qemu-xtensa/*/qemu/bin/{_PROGRAM}"), reverse=True)
    return [*filter(None, [shutil.which(_PROGRAM)]), *map(str, installed)]


def _objection_to(program: str) -> str | None:
    try:
        listed, about = (
            subprocess.run([program, *question], capture_output=True, timeout=30, check=False)
            for question in (["-machine", "help"], ["--version"])
        )
    except (OSError, subprocess.TimeoutExpired) as error:
        return f"{program} does not run: {error}"
    if listed.returncode:
        return f"{program} does not run: {listed.stderr.decode(errors='replace').strip()}"
    if b"esp32s3" not in listed.stdout:
        return f"{program} has no esp32s3 machine"
    version = _VERSION.search(about.stdout)
    if version and _FIRST_WITH_THE_CHIP <= tuple(map(int, version.groups())) < _FIRST_WITH_PSRAM:
        return f"{program}, {version[0].decode()}, is too old to emulate the ESP32-S3's PSRAM"
    return None


def find_qemu() -> str:
    objections = []
    for program in _candidates():
        if objection := _objection_to(program):
            objections.append(objection)
        elif all(map(importlib.util.find_spec, ("pytest_embedded_qemu", "dpkt"))):
            return program
        else:
            raise TargetUnavailable(
                "needs pytest-embedded-qemu: pip install 'pytest-embedded-qemu~=2.9'"
            )
    problem = objections[0] if objections else f"there is no {_PROGRAM}"
    raise TargetUnavailable(
        f"{problem}. Install Espressif's QEMU 9.2.2 or newer. With ESP-IDF 5.5.5: {_INSTALL}"
    )
