"""Options that several commands share."""

from collections.abc import Callable
from dataclasses import fields
from functools import wraps
from pathlib import Path
from typing import Any

import click

from nimbus_emu.targets.choice import Choice

PATH = click.Path(path_type=Path)

_OPTIONS = {option.name: option for option in fields(Choice)}

Command = Callable[..., None]


def option(name: str) -> Callable[[Command], Command]:
    """The command line's form of one field of `Choice`."""
    details = dict(_OPTIONS[name].metadata)
    kind = details.pop("kind")
    if kind is bool:
        return click.option(f"--{name}", is_flag=True, **details)
    parser = click.Choice(kind) if isinstance(kind, tuple) else PATH if kind is Path else kind
    return click.option(f"--{name}", type=parser, default=_OPTIONS[name].default, **details)


def device_options(command: Command) -> Command:
    """Adds the options that choose a device, and passes them on as `choice`."""

    @wraps(command)
    def with_choice(**arguments: Any) -> None:
        chosen = {name: arguments.pop(name) for name in _OPTIONS}
        command(choice=Choice(**chosen), **arguments)

    decorated: Command = with_choice
    for name in reversed(_OPTIONS):
        decorated = option(name)(decorated)
    return decorated
