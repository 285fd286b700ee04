"""Finds a QEMU that can emulate the ESP32-S3."""

import importlib.util
import os
import shutil
import subprocess
from pathlib import Path

from nimbus_emu.errors import TargetUnavailable

_PROGRAM = "qemu-system-xtensa"
_INSTALL = "python $IDF_PATH/tools/idf_tools.py install qemu-xtensa"


def _candidates() -> list[str]:
    if given := os.environ.get("NIMBUS_QEMU"):
        return [given]
    tools = Path(os.environ.get("IDF_TOOLS_PATH") or Path.home() / ".espressif")
    installed = sorted(tools.glob(f"tools/qemu-xtensa/*/qemu/bin/{_PROGRAM}"), reverse=True)
    return [*filter(None, [shutil.which(_PROGRAM)]), *map(str, installed)]


def _objection_to(program: str) -> str | None:
    try:
        listed = subprocess.run(
            [program, "-machine", "help"], capture_output=True, timeout=30, check=False
        )
    except (OSError, subprocess.TimeoutExpired) as error:
        return f"{program} does not run: {error}"
    if listed.returncode:
        return f"{program} does not run: {listed.stderr.decode(errors='replace').strip()}"
    return None if b"esp32s3" in listed.stdout else f"{program} has no esp32s3 machine"


def find_qemu() -> str:
    objections = []
    for program in _candidates():
        if objection := _objection_to(program):
            objections.append(objection)
        elif importlib.util.find_spec("pytest_embedded_qemu"):
            return program
        else:
            raise TargetUnavailable(
                "needs pytest-embedded-qemu. In the checkout: pip install '.[qemu]'"
            )
    problem = objections[0] if objections else f"there is no {_PROGRAM}"
    raise TargetUnavailable(f"{problem}. Install Espressif's QEMU: {_INSTALL}")
