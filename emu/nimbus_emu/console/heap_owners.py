"""Works out from the port's notes who holds the heaps, what grew, and what splits them."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import pairwise

from nimbus_emu.console.sites import Sites
from nimbus_model.board.tripwire import Note, Site

HEAPS = ("internal", "psram")
_FRAMES = 3
# Freeing any block widens some gap a little.
_PIN_BYTES_MIN = 1024

Frames = tuple[str, ...]


@dataclass
class Owner:
    heap: str
    # Innermost first, without the helpers that all code allocates through.
    frames: Frames
    bytes: int = 0
    blocks: int = 0
    # For growth: in how many steps it grew.
    steps: int = 0
    # For a pin: the largest free block if these were freed.
    largest_without: int = 0


@dataclass
class Snapshot:
    boot: int
    step: int
    notes: list[Note]

    def figure(self, heap: str, index: int) -> int:
        found = (note for note in self.notes if note.kind == "heap" and note.words[0] == heap)
        return next((int(note.words[index]) for note in found), 0)


@dataclass
class HeapOwners:
    peak: list[Owner] = field(default_factory=list)
    growth: list[Owner] = field(default_factory=list)
    pins: list[Owner] = field(default_factory=list)
    # The allocations that failed, with the bytes that they asked for.
    refused: list[Owner] = field(default_factory=list)
    # The largest free block of the internal heap at its smallest, between two steps.
    largest_block: int = 0
    steps: int = 0

    def sections(self, most: int) -> Iterator[tuple[str, list[Owner]]]:
        for heap in HEAPS:
            title = f"Growth of the {heap} heap over {self.steps} step(s)"
            yield title, _of(heap, self.growth)[:most]
        for heap in HEAPS:
            yield f"Held at the peak of the {heap} heap", _of(heap, self.peak)[:most]
        yield f"Keeps the largest free block at {self.largest_block:,} bytes", self.pins[:most]
        yield "Refused", self.refused[:most]

    def lines(self, most: int) -> Iterator[str]:
        for title, owners in self.sections(most):
            yield from [f"{title}:"] * bool(owners)
            for each in owners:
                yield f"{each.bytes:>11,} B  {describe(each)}"
                yield from (f"{'':17}from {frame}" for frame in each.frames[1:])


def describe(owner: Owner) -> str:
    details = [f"{owner.blocks:,} block{'s' * (owner.blocks != 1)}"]
    details += [f"grew in {owner.steps} step(s)"] * bool(owner.steps)
    details += [f"{owner.largest_without:,} B without them"] * bool(owner.largest_without)
    return f"{owner.frames[0]} ({', '.join(details)})"


def _of(heap: str, owners: Iterable[Owner]) -> list[Owner]:
    return [each for each in owners if each.heap == heap]


class _Reader:
    def __init__(self, sites: Sites) -> None:
        self._sites = sites

    def frames(self, site: Site) -> Frames:
        frames = self._sites.frames(site)
        own = tuple(each for each in frames if "core/util/" not in each)
        return (own or frames or ("the port",))[:_FRAMES]

    def owners(self, notes: Iterable[Note], kind: str) -> dict[tuple[str, Frames], Owner]:
        found: dict[tuple[str, Frames], Owner] = {}
        for note in (note for note in notes if note.kind == kind):
            heap, size, *rest = note.words
            owner = found.setdefault(
                (heap, self.frames(note.site)), Owner(heap, self.frames(note.site))
            )
            owner.bytes += int(size)
            owner.blocks += int(rest[0]) if rest else 1
        return found

    def peak(self, snapshots: Sequence[Snapshot]) -> Iterator[Owner]:
        for heap in HEAPS:
            fullest = max(snapshots, key=lambda each: each.figure(heap, 2))
            yield from _of(heap, self.owners(fullest.notes, "peak").values())

    def growth(self, snapshots: Sequence[Snapshot]) -> Iterator[Owner]:
        grown: dict[tuple[str, Frames], Owner] = {}
        live = (self.owners(each.notes, "live") for each in snapshots)
        for (earlier, old), (later, new) in pairwise(zip(snapshots, live, strict=True)):
            for key in {*old, *new} if earlier.boot == later.boot else ():
                was, now = (each.get(key, Owner(*key)) for each in (old, new))
                owner = grown.setdefault(key, Owner(*key))
                owner.bytes += now.bytes - was.bytes
                owner.blocks += now.blocks - was.blocks
                owner.steps += now.bytes > was.bytes
        return (each for each in grown.values() if each.bytes > 0)

    def pins(self, snapshot: Snapshot) -> Iterator[Owner]:
        largest = snapshot.figure("internal", 1)
        for note in snapshot.notes:
            if note.kind == "live" and note.words[0] == "internal":
                size, blocks, without = map(int, note.words[1:])
                if without - largest - size >= _PIN_BYTES_MIN:
                    yield Owner("internal", self.frames(note.site), size, blocks, 0, without)


def split_notes(notes: list[Note]) -> list[list[Note]]:
    """The port says the same at every reset as when it is asked, and starts with its first heap."""
    parts: list[list[Note]] = [[]]
    first = next((note.words[0] for note in notes if note.kind == "heap"), None)
    has_begun = False
    for note in notes:
        if note.kind == "heap" and note.words[0] == first:
            parts += [[]] * has_begun
            has_begun = True
        parts[-1].append(note)
    return parts


def owners_of(
    after_steps: Sequence[Snapshot], at_resets: Sequence[Snapshot], sites: Sites
) -> HeapOwners:
    reader, every = _Reader(sites), [*after_steps, *at_resets]
    if not every:
        return HeapOwners()
    tightest = min(after_steps or every, key=lambda each: each.figure("internal", 1))
    return HeapOwners(
        sorted(reader.peak(every), key=lambda each: (-each.bytes, each.frames)),
        sorted(
            reader.growth(after_steps),
            key=lambda each: (-each.steps, -each.blocks, -each.bytes, each.frames),
        ),
        sorted(reader.pins(tightest), key=lambda each: each.bytes - each.largest_without),
        [*reader.owners((note for each in every for note in each.notes), "refused").values()],
        tightest.figure("internal", 1),
        max((each.step for each in after_steps), default=0),
    )
