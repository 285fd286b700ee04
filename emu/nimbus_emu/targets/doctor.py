"""What stands between this machine and each target."""

from collections.abc import Callable

from serial.tools.list_ports import comports

from nimbus_emu.errors import TargetUnavailable
from nimbus_emu.targets.backends import wokwi_token
from nimbus_emu.targets.esp32s3_build import require_idf
from nimbus_emu.targets.espemu import find_espemu
from nimbus_emu.targets.native_build import require_toolchain
from nimbus_emu.targets.qemu_program import find_qemu


def _objection(check: Callable[[], object]) -> str | None:
    try:
        check()
    except TargetUnavailable as error:
        return str(error)
    return None


def _verdict(check: Callable[[], object], builds_image: bool = False) -> str:
    if objection := _objection(check):
        return f"not usable: {objection}"
    if builds_image and (objection := _objection(require_idf)):
        return f"usable with --image; building one {objection}"
    return "usable"


def examine() -> dict[str, str]:
    ports = ", ".join(port.device for port in comports() if port.vid)
    return {
        "model": "usable",
        "native": _verdict(require_toolchain),
        "qemu": _verdict(find_qemu, builds_image=True),
        "espemu": _verdict(find_espemu, builds_image=True),
        "wokwi": _verdict(wokwi_token, builds_image=True),
        "board": f"usable with --port: {ports}"
        if ports
        else "no USB serial port found; name one with --port",
    }
