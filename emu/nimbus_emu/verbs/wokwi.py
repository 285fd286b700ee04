"""The steps of Wokwi's own scenario files."""

import re
import sys
from typing import Annotated, Any

from pydantic import PlainValidator, WithJsonSchema

from nimbus_emu.bench.checks import show
from nimbus_emu.bench.verb import Verb
from nimbus_emu.bench.warnings import warn
from nimbus_emu.errors import CheckFailed, Location
from nimbus_emu.language.values import SECOND, Duration, Text, parse_text, problem

_PATIENCE = 30 * SECOND


def _as_bytes(value: Any) -> bytes:
    if not isinstance(value, list):
        return parse_text(value).encode()
    try:
        return bytes(int(str(item), 0) for item in value)
    except ValueError:
        raise problem("expected text, or a list of numbers from 0 to 255") from None


class Delay(Verb):
    """Wokwi's name for `wait`."""

    NAME, BODY, IS_UNCHECKED = "delay", Duration, True
    OUTLASTS_ITS_EFFECTS = IS_IDLE = True

    def run(self, body: int, at: Location) -> None:
        self.bench.timeline.sleep(body)


class WaitSerial(Verb):
    """As in Wokwi, waits for this text, after what the previous one matched."""

    NAME, BODY, IS_UNCHECKED = "wait-serial", Text, True

    def run(self, body: str, at: Location) -> None:
        text = body.replace("\r\n", "\n")
        if not self.runner.cursor.expect([re.compile(re.escape(text.encode()))], _PATIENCE):
            raise CheckFailed(f"{show(text)} did not appear in {_PATIENCE // SECOND} s", at)


class WriteSerial(Verb):
    """As in Wokwi, sends a text or a list of bytes, with no line end added."""

    NAME, IS_UNCHECKED = "write-serial", True
    BODY = Annotated[
        bytes, PlainValidator(_as_bytes), WithJsonSchema({"type": ["string", "array"]})
    ]
    _first_line = sys.maxsize

    def run(self, body: bytes, at: Location) -> None:
        self._first_line = min(self._first_line, len(self.bench.monitor.lines))
        self.bench.target.write_serial(body)

    def finish(self) -> None:
        for line in self.bench.monitor.lines[self._first_line :]:
            is_unknown = line.text.startswith(self.bench.firmware.UNKNOWN_LINE)
            if is_unknown and not self.runner.cursor.has_matched(line.text):
                warn(f"the console did not know a line: {line.text}")
