"""`run --junit`."""

from collections import Counter
from collections.abc import Sequence
from datetime import UTC, datetime
from xml.etree.ElementTree import Element, SubElement, indent, tostring

from nimbus_emu.bench.suite import Result
from nimbus_emu.reports.plain_text import clipped, without_controls
from nimbus_emu.targets.base import Backend

_ELEMENTS = {"failed": "failure", "error": "error", "skipped": "skipped"}
# Characters of serial log in one file. GitLab refuses a file of 30 MB.
_LOGS_MAX = 4_000_000


def _text(text: str) -> str:
    # CI systems publish the file that this marker names.
    return without_controls(text).replace("[[ATTACHMENT|", r"[\x5bATTACHMENT|")


def junit_report(results: Sequence[Result], backend: Backend, started: datetime) -> str:
    counts = Counter(result.status for result in results)
    totals = {
        "name": f"nimbus-emu {backend.name}",
        "tests": str(len(results)),
        "failures": str(counts["failed"]),
        "errors": str(counts["error"]),
        "time": f"{sum(result.seconds for result in results):.3f}",
    }
    root = Element("testsuites", totals)
    timestamp = f"{started.astimezone(UTC):%Y-%m-%dT%H:%M:%S}"
    suite = SubElement(
        root, "testsuite", totals, skipped=str(counts["skipped"]), timestamp=timestamp
    )
    firmware = _text(backend.firmware)
    SubElement(SubElement(suite, "properties"), "property", name="firmware", value=firmware)
    for result in results:
        name, path, message = map(_text, (result.name, result.path, result.message))
        case = SubElement(
            suite, "testcase", name=name, classname=path, time=f"{result.seconds:.3f}"
        )
        if result.status in _ELEMENTS:
            headline = message.partition("\n")[0]
            SubElement(case, _ELEMENTS[result.status], message=headline).text = message
        SubElement(case, "system-out").text = _text(clipped(result.log, _LOGS_MAX // len(results)))
        if result.warnings:
            SubElement(case, "system-err").text = _text("\n".join(result.warnings))
    indent(root)
    return f'<?xml version="1.0" encoding="utf-8"?>\n{tostring(root, encoding="unicode")}\n'
