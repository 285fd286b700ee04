"""`--against`, for `diff` and `replay`."""

from collections.abc import Sequence
from contextlib import closing
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

import click

from nimbus_emu.cli.options import PATH, prepare
from nimbus_emu.cli.report_options import Reports
from nimbus_emu.errors import BadInput, CheckFailed
from nimbus_emu.files import write_text
from nimbus_emu.reports.plain_text import printable
from nimbus_emu.targets.options import Choice

if TYPE_CHECKING:
    from nimbus_emu.bench.change_groups import Review
    from nimbus_emu.language.document import Loaded
    from nimbus_emu.targets.base import Backend

against_option = click.option(
    "--against", type=PATH, metavar="DIR", help="Show what differs from this older firmware."
)


def _review(old: "Backend", new: "Backend", seed: int, given: "Path | Loaded") -> "Review":
    from nimbus_emu.bench.change_groups import Review
    from nimbus_emu.bench.suite import Result, load_variants
    from nimbus_emu.hunt.review import review

    found = Review()
    variants = load_variants(given, new.project) if isinstance(given, Path) else [given]
    if isinstance(variants, Result):
        found.problems.append(variants.message)
        return found
    for loaded in variants:
        try:
            found.add(review(loaded, old, new, seed))
        except BadInput as error:
            found.problems.append(f"{loaded.source.name}: {error}")
    return found


def compare_firmwares(
    scenarios: "Sequence[Path | Loaded]",
    choice: Choice,
    against: Path,
    reports: Reports,
    workers: int = 1,
) -> int:
    """Returns the exit code."""
    from nimbus_emu.bench.change_groups import Review
    from nimbus_emu.bench.workers import in_parallel
    from nimbus_emu.reports.review_report import review_html, review_json, review_lines

    if reports.junit:
        raise BadInput("--against writes --html and --json, but not --junit")
    if choice.target not in (None, "native"):
        raise BadInput("--against runs both firmwares on native, where a run repeats exactly")
    choice = replace(choice, target="native")
    old, new, found = prepare(replace(choice, firmware=against)), prepare(choice), Review()
    with closing(in_parallel(partial(_review, old, new, choice.seed), scenarios, workers)) as parts:
        for part in parts:
            found.add(part)
    click.echo(printable("\n".join(review_lines(found, old, new))))
    if reports.json:
        write_text(reports.json, review_json(found))
    if reports.html:
        write_text(reports.html, review_html(found, old, new))
    if not found.scenarios:
        return BadInput.exit_code
    return CheckFailed.exit_code if found.problems or any(found.changes) else 0
