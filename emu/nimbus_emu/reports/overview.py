"""What every report says first: the counts, and the worst results."""

from collections import Counter
from collections.abc import Sequence

from nimbus_emu.bench.suite import Result

_RANKS = {"failed": 0, "error": 1, "passed": 2, "skipped": 3}


def tally(results: Sequence[Result]) -> str:
    counts = Counter(result.status for result in results)
    errors = f", {counts['error']} could not run" if counts["error"] else ""
    return (
        f"{counts['passed']} passed, {counts['failed']} failed, {counts['skipped']} skipped{errors}"
    )


def worst_first(results: Sequence[Result]) -> list[Result]:
    return sorted(results, key=lambda result: _RANKS[result.status])


def is_bad(result: Result) -> bool:
    return result.status in ("failed", "error")
