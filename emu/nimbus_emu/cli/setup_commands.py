"""`init`, `upgrade`, `build` and `doctor`."""

import shutil
import sys
from pathlib import Path

import click

from nimbus_emu.cli.options import PATH, option
from nimbus_emu.errors import BadInput
from nimbus_emu.reports.plain_text import printable
from nimbus_emu.targets.options import Choice
from nimbus_model.sources import FIRMWARE_DIR


@click.command()
@click.argument("folder", metavar="[DIR]", type=PATH, default=".")
@click.option("--firmware", is_flag=True, help="Also copy the firmware there, to be changed.")
@click.option("--suite", is_flag=True, help="Also copy the shipped scenarios there.")
def init(folder: Path, firmware: bool, suite: bool) -> None:
    """Start your own folder: an example, the editor schema and a GitHub workflow.

    Files that are there already are kept as they are.
    """
    from nimbus_emu.starter.advice import advice
    from nimbus_emu.starter.folder import start_folder
    from nimbus_emu.starter.origin import install_source

    source = install_source()
    outcome = start_folder(folder, firmware, source, suite)
    click.echo("\n".join(advice(folder, outcome, firmware, source)))


@click.command()
@click.argument("firmware", metavar="[DIR]", type=PATH, default="idf_component")
@click.option("--base", type=PATH, metavar="DIR", help="What it was copied from, if not by init.")
@click.option("--dry-run", is_flag=True, help="Only say what would change.")
def upgrade(firmware: Path, base: Path | None, dry_run: bool) -> None:
    """Merge this release's firmware into your copy, and keep your changes."""
    from nimbus_emu.starter import upgrade as upgrading
    from nimbus_emu.starter.base import base_of
    from nimbus_emu.targets.workshop import read_sources, require_firmware

    require_firmware(firmware)
    if base and base.resolve() == firmware.resolve():
        raise BadInput("--base is the firmware before your changes, not your copy")
    changes = upgrading.plan(firmware, read_sources(base) if base else base_of(firmware))
    lines = [f"{change.name}: {change.verdict}" for change in changes]
    conflicts = sum(change.is_conflict for change in changes)
    if changes and not dry_run:
        lines.append(f"The files as they were are in {upgrading.apply(firmware, changes)}.")
    summary = f"{len(changes)} file(s), {conflicts} to settle by hand."
    click.echo(printable("\n".join([*lines, summary if changes else "It is up to date."])))
    sys.exit(bool(conflicts))


@click.group()
def build() -> None:
    """Build the firmware."""


@build.command()
@option("firmware")
@option("sanitize")
@option("races")
def native(firmware: Path | None, sanitize: bool, races: bool = False) -> None:
    """Build it as a Linux program, and print that program's path."""
    from nimbus_emu.targets.native_build import build_native

    click.echo(build_native(firmware or FIRMWARE_DIR, sanitize, "races" * races))


@build.command()
@option("firmware")
@click.option(
    "--for",
    "variant",
    type=click.Choice(["qemu", "wokwi", "board"]),
    default="qemu",
    show_default=True,
    help="Where the image will run.",
)
@click.option(
    "-o", "--output", type=PATH, metavar="DIR", help="Copy the image and its ELF file here."
)
def esp32s3(firmware: Path | None, variant: str, output: Path | None) -> None:
    """Build a 16 MB flash image with your ESP-IDF."""
    from nimbus_emu.targets.esp32s3_build import IMAGE_NAME, build_esp32s3, read_sizes
    from nimbus_model.board.flash import partitions

    folder = build_esp32s3(firmware or FIRMWARE_DIR, variant)
    sizes, room = read_sizes(folder), partitions()["factory"].size
    if output and output.resolve() != folder:
        try:
            shutil.copytree(folder, output, dirs_exist_ok=True)
        except OSError as error:
            raise BadInput(f"cannot write to {output}: {error}") from error
    click.echo((output or folder) / IMAGE_NAME)
    click.echo(f"App: {sizes.app:,} bytes, {sizes.app / room:.0%} of its partition")
    click.echo(
        f"Static internal RAM: {sizes.static_data:,} bytes of data, {sizes.code_in_ram:,} of code"
    )


@click.command()
@option("plugin")
@option("firmware")
def doctor(plugin: tuple[Path, ...], firmware: Path | None = None) -> None:
    """Say which targets are usable here, and which default models are being shut down."""
    from datetime import date

    from nimbus_emu.bench.choosing import examine
    from nimbus_emu.nimbus.services.shutdowns import shutdown_warnings
    from nimbus_emu.plugins import Project

    for name, verdict in examine(Choice(plugin=plugin)).items():
        click.echo(f"{name:<8} {verdict}")
    for warning in shutdown_warnings(
        Project(sources=firmware or Project.sources).data("settings.json"), date.today()
    ):
        click.echo(f"warning: {warning}")


COMMANDS = (init, upgrade, build, doctor)
