"""The test hooks with which the harness provisions a device whose flash it cannot reach."""

from typing import NoReturn

from nimbus_model.board.board import Restart
from nimbus_model.board.volume import Volume
from nimbus_model.firmware.agent.world import World
from nimbus_model.firmware.util.base64 import from_base64
from nimbus_model.firmware.util.text import repair_utf8


def _remove_files(volume: Volume, folder: str) -> None:
    for path in (f"{folder}/{name}" for name in volume.names(folder) or ()):
        if volume.size(path) is None:
            _remove_files(volume, path)
        else:
            volume.remove(path)


def set_from_console(world: World, arguments: str, appends: bool) -> None:
    name, _, encoded = arguments.partition(" ")
    value = from_base64(encoded)
    if not name or bool(value) != bool(encoded):
        world.board.print("ERR usage: SET <name> <base64>")
        return
    before = world.settings.get(name) if appends else ""
    stored = world.settings.set(name, before + repair_utf8(value))
    world.board.print(f"SET {name}" if stored else f"ERR cannot store {name}")


def wipe(world: World) -> NoReturn:
    board, settings = world.board, world.settings
    _remove_files(board.flash, "/data")
    if board.card:
        _remove_files(board.card, "/mem")
    ssid, password = settings.get("staSsid"), settings.get("staPass")
    board.nvs.erase("nimbus")
    if ssid:
        settings.set("staSsid", ssid)
        settings.set("staPass", password)
    board.print("REBOOTING")
    raise Restart
