"""What a user's copy of the firmware has that the shipped one lacks."""

import re
from functools import cache
from pathlib import Path

from nimbus_emu.targets.port_revision import is_outdated
from nimbus_emu.targets.workshop import read_sources
from nimbus_model.sources import FIRMWARE_DIR

Routes = dict[str, tuple[str, ...]]

_ROUTE = re.compile(rb'\.(?:read|write|add|raw)\(\s*"(GET|POST|PUT|DELETE)",\s*"(/[!#-~]*)"')
_PARAMETER = re.compile(rb'request\.(?:text|integer)\("(\w+)"\)')


def _routes_in(firmware: Path) -> Routes:
    """Each with the parameters that its file reads."""
    return {
        f"{method.decode().lower()} {path.decode()}": tuple(
            dict.fromkeys(name.decode() for name in _PARAMETER.findall(source))
        )
        for source in read_sources(firmware).values()
        for method, path in _ROUTE.findall(source)
    }


@cache
def added_routes(firmware: Path) -> Routes:
    shipped = _routes_in(FIRMWARE_DIR)
    return {route: names for route, names in _routes_in(firmware).items() if route not in shipped}


def _data_of(firmware: Path) -> dict[str, list[bytes]]:
    sources = read_sources(firmware)
    return {name: text.split() for name, text in sources.items() if name.startswith("data/")}


def has_left_the_model(firmware: Path) -> bool:
    """Whether it declares other tools, settings, texts or routes than the model has."""
    differs = _data_of(firmware) != _data_of(FIRMWARE_DIR)
    return differs or is_outdated(firmware) or bool(added_routes(firmware))
