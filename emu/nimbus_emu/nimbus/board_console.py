"""Gives a scenario a freshly started board, through Nimbus's console."""

import base64

from nimbus_emu.errors import TargetUnavailable
from nimbus_emu.targets.base import Converse

_FIRST_ANSWER_S = 30
_PING_PAUSE_S = 0.5
_RESTART_S = 150
# As much as fits in a console line once it is base64.
_SET_BYTES = 330


def _reprovision(converse: Converse, settings: dict[str, str]) -> None:
    if "ERR" in converse("WIPE", "WIPING|ERR "):
        raise TargetUnavailable("the board refused WIPE; is it a build with test hooks?")
    converse("", "READY mode=", _RESTART_S)
    for name, text in settings.items():
        value = text.encode()
        for at in range(0, len(value), _SET_BYTES):
            encoded = base64.b64encode(value[at : at + _SET_BYTES]).decode()
            converse(f"{'SET+' if at else 'SET'} {name} {encoded}", f"SET {name}")


def restart_board(converse: Converse, settings: dict[str, str] | None) -> None:
    # Some adapters reset the chip when they are opened, and it hears nothing while it boots.
    converse("\nPING", "PONG", _FIRST_ANSWER_S, repeat_after_s=_PING_PAUSE_S)
    if settings is not None:
        _reprovision(converse, settings)
    converse("REBOOT", r"REBOOTING\r?\n")
