"""Options that several commands share."""

from collections.abc import Callable
from dataclasses import fields
from functools import partial, wraps
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from nimbus_emu.targets.options import Choice, flag_of

if TYPE_CHECKING:
    from nimbus_emu.targets.base import Backend

PATH = click.Path(path_type=Path)

_OPTIONS = {option.name: option for option in fields(Choice)}

Command = Callable[..., None]


def option(name: str) -> Callable[[Command], Command]:
    """The command line's form of one field of `Choice`."""
    details = dict(_OPTIONS[name].metadata)
    kind = details.pop("kind")
    if kind is bool:
        return click.option(f"--{flag_of(name)}", is_flag=True, **details)
    default, parser = _OPTIONS[name].default, PATH if kind is Path else kind
    return click.option(
        f"--{flag_of(name)}", type=parser, default=default, multiple=default == (), **details
    )


def device_options(command: Command) -> Command:
    """Adds the options that choose a device, and passes them on as `choice`."""

    @wraps(command)
    def with_choice(**arguments: Any) -> None:
        chosen = {name: arguments.pop(name) for name in _OPTIONS}
        choice = Choice(**chosen)
        if not choice.coverage:
            return command(choice=choice, **arguments)
        from nimbus_emu.targets.coverage import measuring

        with measuring(choice, partial(click.echo, err=True)):
            command(choice=choice, **arguments)

    decorated: Command = with_choice
    for name in reversed(_OPTIONS):
        decorated = option(name)(decorated)
    return decorated


def prepare(choice: Choice) -> "Backend":
    """Imported only now, so that --help is quick."""
    from nimbus_emu.bench.choosing import prepare

    return prepare(choice)


def scenarios_at(paths: tuple[Path, ...]) -> list[Path]:
    """With no path, the shipped suite, which someone who has their own may not expect."""
    from nimbus_emu.language.discovery import SHIPPED, find_scenarios

    own = Path(SHIPPED.name)
    if not paths and own.is_dir() and not own.samefile(SHIPPED):
        click.echo(f"This uses the shipped suite. For your own, add the path `{own}`.", err=True)
    return find_scenarios(paths)
