"""Has files that the user has not changed compiled together.

Most of a file's time goes into templates that its neighbours need too. A file that has ever been
changed is compiled alone, so that editing it stays quick and its local names meet no others.
"""

import re
from collections.abc import Iterator, Mapping
from pathlib import Path, PurePosixPath

_GROUP_MAX = 14
_LOCAL_PART = re.compile(rb"^namespace \{\n(.*?)^\}  // namespace$", re.DOTALL | re.MULTILINE)
_DECLARED = re.compile(
    rb"^(?:struct|class|enum class|using) (\w+)|^[a-zA-Z][^=(\n]*?(\w+)(?:\[\w*\])* ?[=(;{]",
    re.MULTILINE,
)
# Compiled apart, because a sanitizer's build gives them other options.
_SPECIAL = ("port/posix/heap.cpp",)


def _local_names(source: bytes) -> set[bytes]:
    parts = _LOCAL_PART.findall(source)
    return {first or second for part in parts for first, second in _DECLARED.findall(part)}


def _groups(shipped: Mapping[str, bytes]) -> Iterator[tuple[str, str]]:
    """Each file with its group, which lies in one folder and has no local name twice."""
    groups: dict[str, list[set[bytes]]] = {}
    for name, source in shipped.items():
        if not name.endswith(".cpp") or not name.startswith(("core/", "port/posix/")):
            continue
        own, number = _local_names(source), 0
        while members := groups.setdefault(f"{PurePosixPath(name).parent.name}{number}", []):
            if len(members) < _GROUP_MAX and not any(own & each for each in members):
                break
            number += 1
        members.append(own)
        yield name, f"{PurePosixPath(name).parent.name}{number}"


def write_groups(build: Path, sources: Mapping[str, bytes], shipped: Mapping[str, bytes]) -> None:
    """For port/posix/CMakeLists.txt, unless the copy's is too old to read them."""
    if b"groups.cmake" not in sources.get("port/posix/CMakeLists.txt", b""):
        return
    record = build / "alone.txt"
    alone = {*_SPECIAL, *(record.read_text().split() if record.exists() else ())}
    alone |= {name for name, source in shipped.items() if sources.get(name, source) != source}
    record.write_text("\n".join(sorted(alone)))
    lines = (
        f'set_source_files_properties("${{NIMBUS_ROOT}}/{name}" PROPERTIES UNITY_GROUP {group})\n'
        for name, group in _groups(shipped)
        if name not in alone
    )
    (build / "groups.cmake").write_text("".join(lines))
