"""Whether the shipped scenarios catch the one-line mistakes in mutants.toml.

Run `python benchmarks/mutants.py`, with the toolchain for `native`. NAMES picks some of them.
Exit code 1 means that a mutant survived; 2 or 3, that one could not be judged.
"""

import shutil
import sys
import tempfile
import tomllib
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager
from dataclasses import dataclass
from pathlib import Path

import click

from nimbus_emu.bench.choosing import prepare
from nimbus_emu.bench.suite import run_files
from nimbus_emu.errors import BadInput, NimbusError, TargetUnavailable
from nimbus_emu.language.discovery import find_scenarios
from nimbus_emu.targets.options import Choice

ROOT = Path(__file__).resolve().parents[1]
FIRMWARE = ROOT / "idf_component"
SCENARIOS = ROOT / "scenarios"


@dataclass(frozen=True)
class Mutant:
    name: str
    mistake: str
    file: str
    old: str
    new: str
    scenario: str


def load_mutants() -> list[Mutant]:
    with Path(__file__).with_suffix(".toml").open("rb") as file:
        return [Mutant(name, **fields) for name, fields in tomllib.load(file).items()]


@contextmanager
def applied(mutant: Mutant, firmware: Path) -> Iterator[None]:
    path = firmware / mutant.file
    source = path.read_text(encoding="utf-8")
    if (count := source.count(mutant.old)) != 1:
        raise BadInput(f"its old text occurs {count} times in {mutant.file}")
    path.write_text(source.replace(mutant.old, mutant.new), encoding="utf-8")
    try:
        yield
    finally:
        path.write_text(source, encoding="utf-8")


def first_failure(firmware: Path, paths: Sequence[Path]) -> str | None:
    """Only a failed check counts. A build or a scenario that cannot run raises."""
    choice = Choice(firmware=firmware)
    with closing(run_files(prepare(choice), choice.seed, find_scenarios(paths), 1, {})) as results:
        for result in results:
            if result.status == "failed":
                return Path(result.path).relative_to(SCENARIOS).as_posix()
            if result.status == "error":
                is_bad_input = result.exit_code == BadInput.exit_code
                raise (BadInput if is_bad_input else TargetUnavailable)(result.message)
    return None


def judge(mutants: Sequence[Mutant], firmware: Path, whole_suite: bool) -> int:
    """Returns the exit code."""
    rest = [SCENARIOS] if whole_suite else []
    if failing := first_failure(firmware, [*(SCENARIOS / m.scenario for m in mutants), *rest]):
        raise BadInput(f"{failing} fails on the unchanged firmware, so it can catch nothing")
    caught = survived = error_code = 0
    for mutant in mutants:
        try:
            with applied(mutant, firmware):
                catcher = first_failure(firmware, [SCENARIOS / mutant.scenario, *rest])
        except NimbusError as error:
            error_code = max(error_code, error.exit_code)
            click.echo(f"error     {mutant.name}: {error}")
            continue
        if catcher:
            caught += 1
            click.echo(f"caught    {mutant.name}, by {catcher}")
        else:
            survived += 1
            click.echo(f"survived  {mutant.name}: {mutant.mistake}")
    click.echo(f"\n{caught} caught, {survived} survived, {len(mutants) - caught - survived} errors")
    return error_code or int(survived > 0)


@click.command(help=__doc__)
@click.argument("names", nargs=-1)
@click.option("--whole-suite", is_flag=True, help="Go on to all other scenarios until one fails.")
def main(names: tuple[str, ...], whole_suite: bool) -> None:
    mutants = load_mutants()
    if unknown := sorted({*names} - {mutant.name for mutant in mutants}):
        raise click.UsageError(f"no such mutant: {', '.join(unknown)}")
    chosen = [mutant for mutant in mutants if not names or mutant.name in names]
    try:
        with tempfile.TemporaryDirectory(prefix="nimbus-mutants-") as folder:
            sys.exit(judge(chosen, shutil.copytree(FIRMWARE, Path(folder, "copy")), whole_suite))
    except NimbusError as error:
        click.echo(f"error: {error}", err=True)
        sys.exit(error.exit_code)


if __name__ == "__main__":
    main()
