"""Decides what a sweep is to try, for the command line and for pytest."""

from collections.abc import Callable, Iterable, Iterator
from pathlib import Path

from nimbus_emu.errors import BadInput
from nimbus_emu.hunt.subject import Subject
from nimbus_emu.language.needs import reason_to_skip
from nimbus_emu.targets.base import Backend, Capability

_NEEDS = {
    "power": {Capability.TRIPWIRE},
    "storage": {Capability.TRIPWIRE, Capability.CURRENT_PORT},
    "alloc": {Capability.TRIPWIRE, Capability.CPP},
    "network": {Capability.SERVICES},
}


def check_able(kind: str, backend: Backend) -> None:
    able = backend.capabilities
    # An older copy of the firmware has no hosts of its own, but reaches the stand-ins.
    missing = set() if kind == "network" and Capability.TRIPWIRE in able else _NEEDS[kind] - able
    if missing:
        hints = (f" {words}" for words, gives in backend.remedies if missing <= gives)
        lack = f"{', '.join(sorted(missing))}, which {backend.name} lacks"
        raise BadInput(f"sweep {kind} needs {lack}{next(hints, '; try native')}")


def subjects_of(
    files: Iterable[Path],
    backend: Backend,
    seed: int,
    card: bool | None,
    on_skip: Callable[[Path, str], None],
) -> Iterator[Subject]:
    for file in files:
        for subject in Subject(file, backend, seed, card).each_variant():
            scenario = subject.load().scenario
            if reason := scenario.skip_sweeps or reason_to_skip(scenario, backend):
                on_skip(file, reason)
            else:
                yield subject


def unread_warning(path: Path, names: Iterable[str]) -> str:
    return f"{path} changes {', '.join(names)}, which no probe reads, so a loss there would pass"
