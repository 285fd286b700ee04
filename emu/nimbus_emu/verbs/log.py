"""`expect.log`."""

from nimbus_emu.bench.bench import Bench
from nimbus_emu.bench.verb import Check
from nimbus_emu.language.expectations import ExpectedText


class Log(Check):
    """The serial output during the step."""

    NAME, BODY = "log", ExpectedText

    def __init__(self, bench: Bench) -> None:
        super().__init__(bench)
        self._first_line = len(bench.monitor.lines)

    def actual(self) -> str | None:
        return self.bench.monitor.text_since(self._first_line) or None
