"""Regular expressions that users write, which must not be able to hang a run."""

from typing import Any

from nimbus_emu.errors import BadInput

_SECONDS_MAX = 3


class UserPattern:
    def __init__(self, pattern: str) -> None:
        import regex

        self._compiled = regex.compile(pattern)

    def search(self, text: str) -> Any:
        try:
            return self._compiled.search(text, timeout=_SECONDS_MAX)
        except TimeoutError:
            raise BadInput(
                f"the pattern {self._compiled.pattern} took over {_SECONDS_MAX} seconds on "
                f"{len(text):,} characters; avoid a repeat inside a repeat, as in (a+)+"
            ) from None
