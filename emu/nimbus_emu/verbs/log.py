"""`expect.log`."""

from typing import Any

from nimbus_emu.bench.bench import Bench
from nimbus_emu.bench.checks import show
from nimbus_emu.bench.verb import Check
from nimbus_emu.errors import CheckFailed, Location
from nimbus_emu.language.expectations import ExpectedText
from nimbus_emu.language.matching import find_mismatch
from nimbus_emu.language.values import as_list


class Log(Check):
    """The serial output during the step."""

    NAME, BODY = "log", ExpectedText

    def __init__(self, bench: Bench) -> None:
        super().__init__(bench)
        self._first_line = len(bench.monitor.lines)

    def actual(self) -> str | None:
        return self.bench.monitor.text_since(self._first_line) or None

    def verify(self, expected: Any, at: Location) -> None:
        super().verify(expected, at)
        monitor = self.bench.monitor
        said = [line for line in monitor.said_since(self._first_line) if not line.is_quoted]
        known = {*said}
        own = "".join(f"{line.text}\n" for line in said)
        rest = (line for line in monitor.lines[self._first_line :] if line not in known)
        repeated = "".join(f"{line.text}\n" for line in rest)
        for name in expected.keys() & {"contains", "matches"} if isinstance(expected, dict) else ():
            for needle in as_list(expected[name]):
                wanted = {name: needle}
                is_forged = find_mismatch(wanted, own) and not find_mismatch(wanted, repeated)
                if is_forged and not any(
                    head.strip() in str(needle) for head in monitor.QUOTE_HEADS
                ):
                    raise CheckFailed(
                        f"{show(needle)} is only in a message that the device has repeated\n"
                        "The device did not log it. `reply` checks what it answered.",
                        (*at, "log", name),
                    )
