"""The command line's device options, with the prefix --nimbus-."""

from dataclasses import fields

import pytest

from nimbus_emu.errors import NimbusError
from nimbus_emu.targets.base import Backend
from nimbus_emu.targets.choice import Choice, prepare

_BACKEND = pytest.StashKey[Backend]()


def add_options(parser: pytest.Parser) -> None:
    group = parser.getgroup("nimbus-emu")
    for option in fields(Choice):
        kind, details = option.metadata["kind"], {"help": option.metadata["help"]}
        if kind is bool:
            details["action"] = "store_true"
        elif isinstance(kind, tuple):
            details["choices"] = kind
        else:
            details |= {"type": kind, "metavar": option.metadata["metavar"]}
        group.addoption(f"--nimbus-{option.name}", default=option.default, **details)
    group.addoption(
        "--nimbus-update-snapshots", action="store_true", help="Rewrite the snapshots that differ."
    )
    parser.addini("nimbus_scenarios", "folders in which every YAML file is a scenario", "paths")


def choice_of(config: pytest.Config) -> Choice:
    return Choice(
        **{field.name: config.getoption(f"nimbus_{field.name}") for field in fields(Choice)}
    )


def is_asked_for(config: pytest.Config) -> bool:
    return choice_of(config) != Choice()


def backend_for(item: pytest.Item) -> Backend:
    config = item.config
    if _BACKEND not in config.stash:
        try:
            config.stash[_BACKEND] = prepare(choice_of(config))
        except NimbusError as error:
            pytest.exit(str(error), error.exit_code)
    backend = config.stash[_BACKEND]
    item.user_properties.append(
        ("nimbus_firmware", f"Target {backend.name} ran {backend.firmware}.")
    )
    return backend
