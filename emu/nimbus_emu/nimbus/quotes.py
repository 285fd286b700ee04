"""Tells the replies, prompts and echoes in a saved log from a panic that has cut one short."""

import re
from collections.abc import Iterator, Sequence

from nimbus_emu.console.triage import RESET_BANNER, start_of_death

_LENGTH = re.compile(r"\b(?:REPLY|PROMPT BEGIN) len=([0-9]{1,6}) *$")
_REPLY_HEAD = re.compile(r"ORCH REPLY \[[^\]]{0,40}\]: ?")
_ECHO = re.compile(r"TURN <- |TURN busy|ERR unknown |WIFI provisioning |ORCH REPLY \[")
# A device that did not crash prints one of these after a quoted reply or prompt.
_GOES_ON = re.compile(r"agent: turn end |PROMPT END")
_NEW_QUOTE = re.compile(rf"agent: turn begin |{_LENGTH.pattern}")
_MID_PANIC = re.compile(
    r"Backtrace:|register dump|: 0x[0-9a-f]{8} |task_wdt: |SHA256|Rebooting\.\.\.|ESP-ROM|rst:0x"
)
_LINES_AHEAD = 4


def _extent(
    plain: Sequence[str], coloured: Sequence[str], start: int, length: int, stamp_width: int
) -> tuple[int, int | None]:
    """The end of the lines that fit the length, and of those that fill it exactly."""
    text = colours = 0
    for index in range(start, len(plain)):
        line, breaks = plain[index], index - start
        head = _REPLY_HEAD.match(line, stamp_width)
        text += len(line[head.end() if head else stamp_width :].encode())
        colours += len(coloured[index]) - len(line)
        if text + breaks > length or (breaks and _LENGTH.search(line)):
            return index, None
        # A colour or a CR may be the reply's own, or the terminal's.
        if length - text - breaks in (0, breaks, colours, colours + breaks):
            return index + 1, index + 1
    return len(plain), None


def _whole_until(plain: Sequence[str], start: int, end: int, exact: int | None) -> int | None:
    """The end of the quote, if the log shows that the device printed all of it."""
    if exact:
        after = [line for line in plain[exact : exact + _LINES_AHEAD] if line.strip()]
        # A panic and the next boot can fill the length by chance.
        has_reset = any(map(RESET_BANNER.search, plain[start:exact]))
        is_mid_panic = bool(after and _MID_PANIC.search(after[0]))
        if not (has_reset or is_mid_panic) or any(map(_GOES_ON.search, after)):
            return exact
    for index in range(start + 1, min(end + 1, len(plain))):
        if _GOES_ON.search(plain[index]):
            return index
        if _NEW_QUOTE.search(plain[index]):
            break
    return None


def without_quotes(plain: Sequence[str], coloured: Sequence[str]) -> Iterator[tuple[int, str]]:
    """The device's own lines, by index. Both lists are the same log."""
    index = 0
    while index < len(plain):
        line, index = plain[index], index + 1
        if _ECHO.search(line):
            continue
        if not (announced := _LENGTH.search(line)):
            yield index - 1, line
            continue
        end, exact = _extent(plain, coloured, index, int(announced[1]), announced.start())
        if whole := _whole_until(plain, index, end, exact):
            index = whole
            continue
        # The first line is looked at even if it is too long, as a panic makes it.
        for line in plain[index : max(end, index + 1)]:
            index += 1
            if (cut := start_of_death(line)) is not None:
                yield index - 1, line[cut:]
                break
