"""`build` and `doctor`."""

from pathlib import Path

import click

from nimbus_emu.cli.options import firmware_option
from nimbus_model.sources import FIRMWARE_DIR


@click.group()
def build() -> None:
    """Build the firmware."""


@build.command()
@firmware_option
def native(firmware: Path | None) -> None:
    """Build it as a Linux program, and print that program's path."""
    from nimbus_emu.targets.native_build import build_native

    click.echo(build_native(firmware or FIRMWARE_DIR))


@click.command()
def doctor() -> None:
    """Say which targets are usable here, and how to get the rest."""
    from nimbus_emu.targets.doctor import examine

    for name, remedy in examine().items():
        click.echo(f"{name:<8} {f'not usable: {remedy}' if remedy else 'usable'}")


COMMANDS = (build, doctor)
