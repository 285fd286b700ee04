"""Says what the tasks were doing, and why they cannot go on."""

from collections.abc import Iterator, Sequence

from nimbus_emu.console.sites import Sites
from nimbus_model.board.tripwire import Note

_DOING = {
    "nothing": "is running",
    "time": "sleeps, or waits for slow work of its own",
    "event": "waits for a socket or a signal",
    "console": "waits for the console",
}


def task_lines(notes: Sequence[Note], sites: Sites) -> Iterator[str]:
    for note in notes:
        name, reason, holder = note.words
        whose = "that is free" if holder == "-" else f"that {holder} holds"
        yield f"{name} {_DOING.get(reason) or f'waits for a lock {whose}'}:"
        yield from sites.lines(note.site)


def lock_finding(notes: Sequence[Note], sites: Sites) -> str | None:
    if stuck := [note for note in notes if note.kind == "deadlock"]:
        waiting = [note for note in stuck if note.words[1] == "lock"]
        return "\n".join(["the tasks are in a deadlock", *task_lines(waiting, sites)])
    lines = []
    for note in reversed([note for note in notes if note.kind == "order"]):
        lines += [f"{note.words[0]} takes one while it holds another:", *sites.lines(note.site)]
    return (
        "\n".join(["locks are taken in both orders, which can deadlock", *lines]) if lines else None
    )
