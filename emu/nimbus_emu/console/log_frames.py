"""The frames that idf.py monitor, PlatformIO, ESPHome, Arduino's decoder or gdb has decoded."""

import re

_ADDRESS = r"(0x[0-9a-fA-F]{8})"
_MONITOR = re.compile(rf"(?:^|Decoded |--- |[\]>] ?)\s*{_ADDRESS}: +([A-Za-z_].{{0,1000}})")
_DEBUGGER = re.compile(rf"#[0-9]+ +{_ADDRESS}(?::0x[0-9a-fA-F]{{8}})? in ([A-Za-z_].{{0,2000}})")
# gdb puts a space before the arguments' values, which a C++ signature does not.
_ARGUMENTS = re.compile(r" \(.*\)(?= at |$)")


def without_arguments(place: str) -> str:
    return _ARGUMENTS.sub("", place.strip())


def decoded_frame(line: str) -> tuple[str, str] | None:
    """The address, and `function at file:line` or as much of it as is there."""
    if match := _DEBUGGER.search(line):
        return match[1].lower(), without_arguments(match[2])
    if (match := _MONITOR.search(line)) and re.search(r" at | in ROM|Decoded ", line):
        return match[1].lower(), match[2].strip()
    return None
