"""The command line's device options, with the prefix --nimbus-."""

from dataclasses import fields, replace

import pytest

from nimbus_emu.errors import NimbusError
from nimbus_emu.targets.base import Backend
from nimbus_emu.targets.options import SWEEP_KINDS, Choice, flag_of

_BACKEND = pytest.StashKey[Backend]()


def add_options(parser: pytest.Parser) -> None:
    group = parser.getgroup("nimbus-emu")
    for option in fields(Choice):
        kind, details = option.metadata["kind"], {"help": option.metadata["help"]}
        if kind is bool:
            details["action"] = "store_true"
        else:
            details |= {"type": kind, "metavar": option.metadata["metavar"]}
        if option.default == ():
            details |= {"action": "append", "default": []}
        group.addoption(
            f"--nimbus-{flag_of(option.name)}", **{"default": option.default, **details}
        )
    group.addoption(
        "--nimbus-update-snapshots", action="store_true", help="Rewrite the snapshots that differ."
    )
    group.addoption("--nimbus-strict", action="store_true", help="Fail a scenario on warnings too.")
    group.addoption("--nimbus-sweep", choices=SWEEP_KINDS, help="Test each point of this sweep.")
    group.addoption("--nimbus-every", action="store_true", help="Sweep every occurrence.")
    parser.addini("nimbus_scenarios", "folders in which every YAML file is a scenario", "paths")
    parser.addini("nimbus_plugins", "files to load as with --nimbus-plugin", "paths")


def choice_of(config: pytest.Config) -> Choice:
    given = {field.name: config.getoption(f"nimbus_{field.name}") for field in fields(Choice)}
    given["plugin"] = (*config.getini("nimbus_plugins"), *given["plugin"])
    return Choice(**given)


def is_asked_for(config: pytest.Config) -> bool:
    return (
        bool(config.getoption("nimbus_sweep")) or replace(choice_of(config), plugin=()) != Choice()
    )


def backend_for(item: pytest.Item) -> Backend:
    from nimbus_emu.bench.choosing import prepare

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
