"""Groups that Telegram has given a new id. Inside the firmware such a chat keeps its first."""

from nimbus_model.board.board import Board
from nimbus_model.firmware.store.settings import Settings
from nimbus_model.firmware.util.text import split_list

_MOVES = "tgMoved"


def _moves(settings: Settings) -> dict[str, str]:
    pairs = (move.partition(":") for move in split_list(settings.get(_MOVES), ","))
    return {old: new for old, _, new in pairs if settings.allows_chat(old)}


def own_id_of(settings: Settings, telegram_id: str) -> str:
    return {new: old for old, new in _moves(settings).items()}.get(telegram_id, telegram_id)


def telegram_id_of(settings: Settings, own_id: str) -> str:
    return _moves(settings).get(own_id, own_id)


def note_move(board: Board, settings: Settings, old: int, new: int) -> None:
    if not settings.allows_chat(str(old)) or telegram_id_of(settings, str(old)) == str(new):
        return
    kept = "".join(f"{first}:{second}," for first, second in _moves(settings).items())
    board.log("I", "telegram", f"chat {old} has moved to {new}")
    settings.set(_MOVES, f"{kept}{old}:{new},")
