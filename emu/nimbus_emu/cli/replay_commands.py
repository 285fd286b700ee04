"""`import` and `replay`."""

import os
import sys
from collections.abc import Iterable, Iterator
from contextlib import closing, contextmanager
from functools import partial
from itertools import chain, count
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar

import click

from nimbus_emu.cli.against import against_option, compare_firmwares
from nimbus_emu.cli.options import PATH, Command, device_options, option, prepare
from nimbus_emu.cli.report_options import Reports, report_options, write_reports
from nimbus_emu.cli.scenario_commands import show_results, strict_option, verbose_option
from nimbus_emu.errors import BadInput
from nimbus_emu.files import write_pieces
from nimbus_emu.targets.options import Choice

if TYPE_CHECKING:
    from nimbus_emu.nimbus.replay.recording import Recording

Item = TypeVar("Item")

_PROGRESS_EVERY = 10_000
_IMPORT_OPTIONS = (
    click.option("--chat", metavar="ID", help="Which chat to take, by id or name."),
    click.option("--bot", metavar="ID", help="Which sender is the bot, by id or name, or `none`."),
    click.option("--since", metavar="DATE", help="The first day or moment, such as 2026-03-02."),
    click.option("--until", metavar="DATE", help="The last day or moment."),
    click.option("--state", type=PATH, help="A flash dump or state folder to start from."),
    click.option("--keep-names", is_flag=True, help="Keep real names, usernames and ids."),
    click.option("--verbatim", is_flag=True, help="Replace nothing, not even keys."),
)


def import_options(command: Command) -> Command:
    for add in reversed(_IMPORT_OPTIONS):
        command = add(command)
    return command


def _show_progress(verb: str, done: int, total: str = "") -> None:
    if done % _PROGRESS_EVERY == 0:
        click.echo(f"{verb} {done:,}{total} messages", err=True)


def _counted(messages: Iterable[Item], total: int) -> Iterator[Item]:
    for done, message in enumerate(messages, 1):
        yield message
        _show_progress("Converted", done, f" of {total:,}")


@contextmanager
def _read(file: Path) -> Iterator["Recording"]:
    from nimbus_emu.nimbus.replay.export_files import read_export
    from nimbus_emu.nimbus.replay.recording import Recording

    numbers = count(1)
    with closing(Recording(lambda: _show_progress("Read", next(numbers)))) as recording:
        read_export(file, recording)
        for doubt in recording.doubts(recording.chats):
            click.echo(doubt, err=True)
        yield recording


def _list_chats(file: Path, as_json: bool) -> Iterator[str]:
    from nimbus_emu.nimbus.replay.listing import list_as_json, list_as_text

    with _read(file) as recording:
        yield from (list_as_json if as_json else list_as_text)(recording)


def _convert(
    file: Path,
    folder: Path | None,
    *,
    chat: str | None,
    bot: str | None,
    since: str | None,
    until: str | None,
    state: Path | None,
    keep_names: bool,
    verbatim: bool,
    snapshots: str | None = None,
) -> Iterator[str]:
    """`folder` is where the scenario will lie, which its `state` is relative to."""
    from nimbus_emu.nimbus.replay.conversion import Plan, scenario_pieces
    from nimbus_emu.nimbus.replay.selection import Period, ask_for_bot, choose_bot, choose_chat

    period, start = Period.parse(since, until), None
    if state:
        if not state.exists():
            raise BadInput(f"--state {state}: no such file or folder")
        start = (
            os.path.relpath(state.resolve(), folder.resolve()) if folder else str(state.resolve())
        )
    with _read(file) as recording:
        chosen = choose_chat(recording.chats, chat)
        bot_id = choose_bot(chosen, bot)
        if not bot and not bot_id and chosen.has_both_sides and len(chosen.senders) > 1:
            doubt = "No sender is known to be a bot, so the provider echoes. If one is"
            click.echo(ask_for_bot(doubt, chosen), err=True)
        plan = Plan(
            chosen,
            bot_id,
            period,
            "verbatim" if verbatim else "keep_names" if keep_names else "full",
            start,
            snapshots,
        )
        yield from scenario_pieces(
            recording, plan, lambda messages: _counted(messages, chosen.message_count)
        )


def _watch_size(pieces: Iterable[str], refuses: bool) -> Iterator[str]:
    from nimbus_emu.language.yaml_source import FILE_BYTES_MAX

    problem = (
        f"the scenario is larger than the {FILE_BYTES_MAX:,} bytes that can be run; "
        "take a part of the chat with --since and --until"
    )
    size = 0
    for piece in pieces:
        size += len(piece.encode())
        if size > FILE_BYTES_MAX and refuses:
            raise BadInput(problem)
        yield piece
    if size > FILE_BYTES_MAX:
        click.echo(f"warning: {problem}", err=True)


def _pin_prompts(scenario: Path, choice: Choice) -> None:
    from nimbus_emu.bench.suite import run_file

    backend = prepare(choice)
    result = run_file(backend, choice.seed, scenario, updates_snapshots=True)
    if result.status != "passed":
        show_results([result], backend)
        sys.exit(result.exit_code or BadInput.exit_code)
    click.echo(f"Pinned the prompts of {backend.firmware}.", err=True)


@click.command("import")
@click.argument("file", type=PATH)
@click.option(
    "-o", "--output", type=PATH, metavar="FILE", help="Write here, not to standard output."
)
@import_options
@click.option("--list", "lists", is_flag=True, help="List the chats instead.")
@click.option("--json", "as_json", is_flag=True, help="With --list: the messages too, as JSON.")
@click.option("--snapshots", is_flag=True, help="With -o: also run it, and pin each prompt.")
@option("firmware")
def import_(
    file: Path,
    output: Path | None,
    lists: bool,
    as_json: bool,
    snapshots: bool = False,
    firmware: Path | None = None,
    **wishes: Any,
) -> None:
    """Turn a Telegram export, its folder or zip, or saved updates into a scenario."""
    if as_json and not lists:
        raise BadInput("--json goes with --list")
    if snapshots and (lists or not output):
        raise BadInput("--snapshots goes with -o FILE, and is written beside that file")
    if firmware and not snapshots:
        raise BadInput("--firmware goes with --snapshots, whose prompts it makes")
    if output and snapshots:
        wishes["snapshots"] = f"{output.stem}-prompts"
    if output and output.exists() and file.exists() and output.samefile(file):
        raise BadInput(f"{output} is the export itself; choose another output")
    if lists:
        pieces = _list_chats(file, as_json)
    else:
        pieces = _watch_size(_convert(file, output and output.parent, **wishes), refuses=False)
    # Nothing is created for an export that cannot be read.
    pieces = chain([next(pieces)], pieces)
    if not output:
        for piece in pieces:
            click.echo(piece.encode(), nl=False)
    elif backup := write_pieces(output, pieces, backs_up=True):
        click.echo(f"The earlier {output} is now {backup}. Delete it if it is private.", err=True)
    if output and snapshots:
        _pin_prompts(output, Choice(firmware=firmware))


@click.command()
@click.argument("file", type=PATH)
@against_option
@device_options
@import_options
@report_options
@strict_option
@verbose_option
def replay(
    file: Path,
    choice: Choice,
    reports: Reports,
    verbose: bool,
    strict: bool = False,
    against: Path | None = None,
    **wishes: Any,
) -> None:
    """Import a Telegram export and run it."""
    from nimbus_emu.bench.suite import exit_code_of, run_loaded
    from nimbus_emu.language.document import load
    from nimbus_emu.language.long_source import source_of
    from nimbus_emu.language.long_steps import verbs_of

    text = "".join(_watch_size(_convert(file, None, **wishes), refuses=True))
    with choice.project.in_use():
        loaded = load(source_of(f"{file} (as imported)", text))
    if not (turns := verbs_of(loaded.scenario.steps)["turn"]):
        click.echo("warning: no message is from a person, so only the boot is checked", err=True)
    if against:
        sys.exit(compare_firmwares([loaded], choice, against, reports))
    backend = prepare(choice)
    click.echo(f"Replaying {turns} message(s)")
    play = partial(
        run_loaded,
        backend=backend,
        seed=choice.seed,
        keeps_chronicle=reports.needs_chronicle,
        explains_heap=True,
        keeps_log=verbose,
    )
    results = show_results(map(play, [loaded]), backend, verbose=verbose, strict=strict)
    write_reports(reports, results, backend, choice.seed)
    sys.exit(exit_code_of(results))


COMMANDS = (import_, replay)
