"""Builds the ESP32-S3 image with the user's ESP-IDF."""

import json
import os
import re
import shutil
import sys
from contextlib import closing
from pathlib import Path
from typing import NamedTuple

from nimbus_emu.errors import TargetUnavailable
from nimbus_emu.targets import workshop
from nimbus_emu.targets.image import ERASED
from nimbus_emu.targets.wokwi_project import DIAGRAM, wokwi_toml
from nimbus_model.board.flash import FlashImage
from nimbus_model.board.kernel import Kernel
from nimbus_model.board.littlefs_volume import LittlefsVolume
from nimbus_model.board.profile import n16r8

IMAGE_NAME, ELF_NAME = "nimbus-flash.bin", "nimbus.elf"
_BUILDS_KEPT = 6
_SECTION = re.compile(r"^\.(dram0\.data|dram0\.bss|iram0\.\w+) +0x\w+ +(0x\w+)", re.MULTILINE)


class Sizes(NamedTuple):
    app: int
    static_data: int
    code_in_ram: int


def _idf_command() -> list[str]:
    script = Path(os.environ.get("IDF_PATH", ""), "tools", "idf.py")
    if "IDF_PATH" not in os.environ or not script.is_file():
        raise TargetUnavailable("needs ESP-IDF 5.3 to 6.0. Install it, then: . $IDF_PATH/export.sh")
    # ESP-IDF's own Python, whichever environment is active.
    environment = os.environ.get("IDF_PYTHON_ENV_PATH")
    folder = "Scripts" if sys.platform == "win32" else "bin"
    return [
        str(Path(environment, folder, "python")) if environment else sys.executable,
        str(script),
    ]


def require_idf() -> None:
    _idf_command()


def merge_image(build: Path, image: Path) -> None:
    """Everything that `idf.py flash` would write, and a formatted LittleFS."""
    image.write_bytes(ERASED * n16r8().flash_bytes)
    parts = json.loads((build / "flasher_args.json").read_bytes())["flash_files"]
    with closing(FlashImage(image)) as flash:
        for offset, name in parts.items():
            flash.write(int(offset, 0), (build / name).read_bytes())
        # Formatting at first boot is slow enough under QEMU to trip a watchdog.
        volume = LittlefsVolume(flash, Kernel(), n16r8())
        volume.format()
        volume.unmount()


def measure(build: Path) -> Sizes:
    sections = _SECTION.findall((build / "nimbus.map").read_text(errors="replace"))
    data, code = (
        sum(int(size, 16) for name, size in sections if name.startswith(memory))
        for memory in ("dram", "iram")
    )
    return Sizes((build / "nimbus.bin").stat().st_size, data, code)


def read_sizes(folder: Path) -> Sizes:
    return Sizes(**json.loads((folder / "sizes.json").read_bytes()))


def _compile(mirrored: Path, build: Path, variant: str, firmware: Path) -> None:
    # ESP-IDF reads the defaults only while it has no configuration of its own.
    configuration = build / "sdkconfig"
    defaults = [*(mirrored / "app").glob("sdkconfig.*"), mirrored / "Kconfig"]
    if configuration.exists() and any(
        each.stat().st_mtime > configuration.stat().st_mtime for each in defaults
    ):
        configuration.unlink()
    options = [f"-DSDKCONFIG={configuration}", f"-DNIMBUS_FOR={variant}"]
    succeeded, output = workshop.run_tool(
        [*_idf_command(), "-C", mirrored / "app", "-B", build, *options, "build"]
    )
    if not succeeded:
        errors = workshop.build_errors(output, mirrored, firmware)
        raise TargetUnavailable(
            f"the firmware in {firmware} does not build for {variant}:\n{errors}"
        )


def _collect(build: Path, folder: Path, variant: str) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    merge_image(build, folder / IMAGE_NAME)
    shutil.copyfile(build / ELF_NAME, folder / ELF_NAME)
    if variant == "wokwi":
        (folder / "diagram.json").write_text(DIAGRAM)
        (folder / "wokwi.toml").write_text(wokwi_toml(IMAGE_NAME, ELF_NAME))
    # Last, because it marks the folder as complete.
    (folder / "sizes.json").write_text(json.dumps(measure(build)._asdict()))


def build_esp32s3(firmware: Path, variant: str) -> Path:
    """Returns the folder that holds the image and its ELF file."""
    sources, idf = workshop.read_sources(firmware), _idf_command()
    toolchain = [*idf, variant, os.environ.get("ESP_IDF_VERSION", "")]
    with workshop.workspace("esp32s3") as workspace:
        folder = workspace / "images" / f"{variant}-{workshop.fingerprint(sources, *toolchain)}"
        if not (folder / "sizes.json").exists():
            workshop.announce(
                f"Building the firmware in {firmware} for {variant}; the first time takes minutes"
            )
            build = workspace / f"build-{variant}-{workshop.fingerprint({}, *toolchain)}"
            # The folder's name is the component's.
            workshop.mirror(sources, workspace / "nimbus")
            _compile(workspace / "nimbus", build, variant, firmware)
            _collect(build, folder, variant)
        workshop.keep_recent(folder, _BUILDS_KEPT)
    return folder
