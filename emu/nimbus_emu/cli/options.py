"""Options that several commands share."""

from collections.abc import Callable
from dataclasses import fields
from functools import wraps
from pathlib import Path
from typing import Any

import click

from nimbus_emu.targets.choice import TARGET_NAMES, Choice

PATH = click.Path(path_type=Path)

firmware_option = click.option(
    "--firmware",
    type=click.Path(exists=True, file_okay=False, path_type=Path),
    metavar="DIR",
    help="Your own copy of idf_component/, rebuilt when it changes.",
)
seed_option = click.option("--seed", type=int, default=0, help="Seeds the device's random numbers.")
target_option = click.option(
    "--target", type=click.Choice(TARGET_NAMES), help="[default: model; native with --firmware]"
)


def device_options(command: Callable[..., None]) -> Callable[..., None]:
    """Adds the options that choose a device, and passes them on as `choice`."""

    @wraps(command)
    def with_choice(**arguments: Any) -> None:
        chosen = {field.name: arguments.pop(field.name) for field in fields(Choice)}
        command(choice=Choice(**chosen), **arguments)

    return target_option(firmware_option(seed_option(with_choice)))
