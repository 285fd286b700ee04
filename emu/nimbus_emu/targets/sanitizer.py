"""Finds a sanitizer's report in what the firmware's process wrote."""

import re
from pathlib import Path

from nimbus_emu.errors import Finding
from nimbus_emu.files import shortest
from nimbus_emu.targets.native_build import mirror_folder

_START = re.compile(
    r"^(==\d+==ERROR: \w+Sanitizer|WARNING: ThreadSanitizer|.*: runtime error: )", re.MULTILINE
)
# The frames of the port and of the libraries would bury the firmware's own.
_NOISE = re.compile(
    r"^ +#\d+ .*(/port/posix/|/include/c\+\+/|libsanitizer/|libc\.so|sysdeps/).*\n", re.MULTILINE
)
_MODULE = re.compile(r" \(nimbus-\w+\+0x\w+\)|(?<=\d )0x\w+ in ")


def fail_on_report(errors: str, sources: Path | None = None) -> None:
    """A report is the firmware's fault, where any other end of its process is the host's."""
    if start := _START.search(errors):
        report = re.split(
            r"Shadow bytes around|  Thread T\d+ .* created by", errors[start.start() :]
        )[0]
        report = _MODULE.sub("", _NOISE.sub("", report))
        for number, name in re.findall(r"Thread (T\d+) '([^']+)'", errors):
            report = re.sub(rf"thread {number}\b", f"task {name}", report)
        if sources:
            report = report.replace(str(mirror_folder()), str(shortest(sources)))
        raise Finding(f"a sanitizer stopped the firmware\n{report.strip()}")
