"""Serial output. Log lines go through `Board.log`."""

from nimbus_model.board.board import Board
from nimbus_model.firmware.util.text import byte_length


def print_reply(board: Board, chat: str, text: str) -> None:
    board.print(f"REPLY len={byte_length(text)}\r\nORCH REPLY [{chat}]: {text}")
