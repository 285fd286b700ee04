"""Finds a report of ASan or UBSan in what the firmware's process wrote."""

import re

from nimbus_emu.errors import CheckFailed

_START = re.compile(r"^(==\d+==ERROR: \w+Sanitizer|.*: runtime error: )", re.MULTILINE)


def fail_on_report(errors: str) -> None:
    """A report is the firmware's fault, where any other end of its process is the host's."""
    if start := _START.search(errors):
        report = errors[start.start() :].partition("Shadow bytes around")[0]
        raise CheckFailed(f"a sanitizer stopped the firmware\n{report.strip()}")
