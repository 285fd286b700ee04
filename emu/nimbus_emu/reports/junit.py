"""`run --junit`."""

from collections import Counter
from collections.abc import Sequence
from xml.etree.ElementTree import Element, SubElement, indent, tostring

from nimbus_emu.reports.plain_text import printable
from nimbus_emu.runner.suite import Result
from nimbus_emu.targets.base import Backend

_ELEMENTS = {"failed": "failure", "error": "error", "skipped": "skipped"}


def junit_report(results: Sequence[Result], backend: Backend) -> str:
    counts = Counter(result.status for result in results)
    root = Element("testsuites")
    suite = SubElement(
        root,
        "testsuite",
        name=f"nimbus-emu {backend.name}",
        tests=str(len(results)),
        failures=str(counts["failed"]),
        errors=str(counts["error"]),
        skipped=str(counts["skipped"]),
        time=f"{sum(result.seconds for result in results):.3f}",
    )
    firmware = printable(backend.firmware)
    SubElement(SubElement(suite, "properties"), "property", name="firmware", value=firmware)
    for result in results:
        name, path, message = map(printable, (result.name, result.path, result.message))
        case = SubElement(
            suite, "testcase", name=name, classname=path, time=f"{result.seconds:.3f}"
        )
        if result.status in _ELEMENTS:
            headline = message.partition("\n")[0]
            SubElement(case, _ELEMENTS[result.status], message=headline).text = message
        SubElement(case, "system-out").text = printable(result.log)
    indent(root)
    return f'<?xml version="1.0" encoding="utf-8"?>\n{tostring(root, encoding="unicode")}\n'
