"""Sorts a sweep's failures by what went wrong, and where in the firmware the fault struck."""

import re
from collections.abc import Iterable

from nimbus_emu.hunt.judge import NO_FAULT
from nimbus_emu.hunt.sweep import Trial, Verdict

Failure = tuple[Trial, Verdict]
_PARTICULARS = re.compile(r'"(?:[^"\\]|\\.)*"?|[{\[].*|[0-9][0-9,.]*')


def cause_of(trial: Trial, verdict: Verdict) -> str:
    symptom = _PARTICULARS.sub("…", verdict.problems[0].partition("\n")[0])
    if symptom.startswith(NO_FAULT):
        return f"{symptom}, in {verdict.path}"
    # Frames in util/ and net/ are shared by all code, so the cause is named by their caller.
    callers = (frame for frame in trial.frames if "/util/" not in frame and "/net/" not in frame)
    function = next(callers, "").rpartition(" at ")[0]
    return f"{symptom}, after a fault in {function}" if function else symptom


def by_cause(failures: Iterable[Failure]) -> dict[str, list[Failure]]:
    groups: dict[str, list[Failure]] = {}
    for failure in failures:
        groups.setdefault(cause_of(*failure), []).append(failure)
    return groups
