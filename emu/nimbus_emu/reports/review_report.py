"""What `--against` found, for the terminal, as JSON and as HTML."""

import json
from collections.abc import Iterator

from nimbus_emu.bench.change_groups import Review
from nimbus_emu.bench.changes import Change
from nimbus_emu.bench.checks import first_difference
from nimbus_emu.reports.html_report import environment
from nimbus_emu.targets.base import Backend

_LINES_SHOWN, _CHARACTERS_SHOWN, _LEAD = 12, 300, 40
_PROBLEMS_SHOWN = 10


def _signed_lines(change: Change, most: int, width: int) -> Iterator[str]:
    """A long line is shown from just before its first difference."""
    if change.kind == "renamed":
        return
    same = first_difference(change.old[0], change.new[0]) if change.kind == "changed" else 0
    for sign, lines in (("-", change.old), ("+", change.new)):
        for number, line in enumerate(lines[:most]):
            start = same - _LEAD if number == 0 and same > width - _LEAD else 0
            before, after = "…" * bool(start), "…" * (len(line) > start + width)
            yield f"{sign} {before}{line[start : start + width]}{after}"
        if len(lines) > most:
            yield f"{sign} … and {len(lines) - most:,} more lines"


def verdict(found: Review) -> str:
    count = len([*found.changes])
    changes = f"{count} change{'s' * (count != 1)}" if count else "No change"
    return f"{changes} in {found.steps:,} steps of {found.scenarios:,} scenario(s)"


def review_lines(found: Review, old: Backend, new: Backend) -> Iterator[str]:
    for group in found.changes:
        yield group.title
        for change in group.examples:
            yield from (
                f"  {line}" for line in _signed_lines(change, _LINES_SHOWN, _CHARACTERS_SHOWN)
            )
        yield f"  {group.extent}\n"
    yield from found.problems[:_PROBLEMS_SHOWN]
    if len(found.problems) > _PROBLEMS_SHOWN:
        yield f"… and {len(found.problems) - _PROBLEMS_SHOWN:,} more that fail on both"
    yield from (f"skipped {each}" for each in found.skipped)
    yield f"{verdict(found)}.\n- is {old.firmware}.\n+ is {new.firmware}."


def review_json(found: Review) -> str:
    changes = [
        {
            "kind": group.examples[0].kind,
            "places": group.places,
            "examples": [{"old": each.old, "new": each.new} for each in group.examples],
            "varies": group.varies,
            "steps": group.steps,
            "first": group.first,
        }
        for group in found.changes
    ]
    report = {"changes": changes, "problems": found.problems, "skipped": found.skipped}
    return json.dumps(report, indent=1) + "\n"


def review_html(found: Review, old: Backend, new: Backend) -> str:
    return (
        environment()
        .get_template("review.html")
        .render(
            found=found,
            verdict=verdict(found),
            old=old,
            new=new,
            lines_of=lambda change: _signed_lines(change, 500, 5000),
        )
    )
