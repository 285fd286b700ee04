"""`mutate`."""

import importlib.util
import json
import sys
import tempfile
from collections import Counter
from itertools import islice
from pathlib import Path
from typing import TYPE_CHECKING

import click

from nimbus_emu.cli.options import PATH, option, scenarios_at
from nimbus_emu.cli.report_options import check_report_paths
from nimbus_emu.cli.scenario_commands import workers_option
from nimbus_emu.errors import BadInput, CheckFailed, TargetUnavailable
from nimbus_emu.files import write_text
from nimbus_emu.reports.plain_text import printable
from nimbus_emu.targets.options import Choice

if TYPE_CHECKING:
    from nimbus_emu.hunt.mutation import Verdict

# A few mutants do not compile, and these take their places.
_SPARE_SHARE, _SPARES_MIN = 0.1, 3
_LINE_MAX = 240


def _judge(
    choice: Choice, scenarios: list[Path], files: tuple[str, ...], sample: int, workers: int
) -> tuple[list["Verdict"], int]:
    from nimbus_emu.hunt.mutant_build import build_with
    from nimbus_emu.hunt.mutation import Mutation, choose_mutants
    from nimbus_emu.reports.progress import with_progress

    possible = choose_mutants(choice.project.sources, files, choice.seed)
    count = min(len(possible), sample + max(_SPARES_MIN, int(sample * _SPARE_SHARE)))
    mutants = dict(enumerate(possible[:count]))
    with tempfile.TemporaryDirectory(prefix="nimbus-emu-") as folder:
        mutation = Mutation(build_with(choice, mutants, Path(folder, "mutants")), count)
        played = with_progress(mutation.baselines(scenarios, workers), len(scenarios), "Scenarios")
        baselines = [each for variants in played for each in variants]
        for each in baselines:
            if each.problem:
                click.echo(printable(f"left out {each.path}: {each.problem}"), err=True)
        if not (baselines := [each for each in baselines if not each.problem]):
            raise BadInput("no scenario passes without a mutant")
        chosen = dict(islice(mutants.items(), sample))
        verdicts = mutation.verdicts(chosen, baselines, workers)
        return [*with_progress(verdicts, len(chosen), "Mutants")], len(possible)


def _print_survivors(verdicts: list["Verdict"], firmware: Path) -> None:
    from nimbus_emu.files import shortest

    for verdict in sorted(verdicts, key=lambda each: each.mutant):
        if verdict.status != "caught":
            click.echo(
                printable(
                    f"{verdict.status:<9} {shortest(firmware)}/{str(verdict.mutant)[:_LINE_MAX]}"
                )
            )
        if verdict.status == "survived" and verdict.scenario:
            click.echo(
                printable(
                    f"{'':9} It changes what the device sends or answers in {verdict.scenario}."
                )
            )


@click.command()
@click.argument("paths", nargs=-1, type=PATH)
@option("firmware")
@option("plugin")
@click.option(
    "--files", multiple=True, metavar="PATTERN", help="Mutate only these files or folders of core/."
)
@click.option(
    "--sample",
    type=click.IntRange(1),
    default=50,
    show_default=True,
    metavar="N",
    help="How many mutants to try.",
)
@click.option("--seed", type=int, default=0, metavar="N", help="Chooses the mutants.")
@click.option(
    "--at-least",
    type=click.IntRange(0, 100),
    default=100,
    metavar="PERCENT",
    help="Pass if this share is caught. Default: all.",
)
@click.option("--json", "json_file", type=PATH, metavar="FILE", help="Write every mutant's result.")
@workers_option
def mutate(
    paths: tuple[Path, ...],
    firmware: Path | None,
    plugin: tuple[Path, ...],
    files: tuple[str, ...],
    sample: int,
    seed: int,
    at_least: int,
    json_file: Path | None,
    workers: int,
) -> None:
    """Make small mistakes in the C++ core, and list those that no scenario notices."""

    if not importlib.util.find_spec("tree_sitter_cpp"):
        raise TargetUnavailable("mutate needs tree-sitter, which the `mutate` extra installs")
    check_report_paths([json_file] if json_file else [], paths)
    choice = Choice(firmware=firmware, plugin=plugin, seed=seed)
    verdicts, possible = _judge(choice, scenarios_at(paths), files, sample, workers)
    if not verdicts:
        raise BadInput("none of the chosen mutants compiles; take a larger --sample")
    _print_survivors(verdicts, choice.project.sources)
    counts = Counter(each.status for each in verdicts)
    share = 100 * counts["caught"] / len(verdicts)
    click.echo(
        f"Caught {counts['caught']} of {len(verdicts)} mutants ({share:.0f}%), "
        f"drawn from {possible:,}. "
        f"{counts['survived']} survived, and no scenario reaches {counts['unreached']}."
    )
    if json_file:
        shown = ("file", "line", "kind", "old", "new")
        listed = [
            {name: getattr(each.mutant, name) for name in shown}
            | {"status": each.status, "scenario": each.scenario}
            for each in verdicts
        ]
        write_text(json_file, json.dumps({"version": 1, "mutants": listed}, indent=1) + "\n")
    sys.exit(0 if share >= at_least else CheckFailed.exit_code)


COMMANDS = (mutate,)
