"""`import` and `replay`."""

import json
import sys
from pathlib import Path

import click

from nimbus_emu.cli.options import PATH, device_options
from nimbus_emu.cli.scenario_commands import show_results, verbose_option
from nimbus_emu.errors import BadInput
from nimbus_emu.files import write_text
from nimbus_emu.reports.plain_text import printable
from nimbus_emu.targets.choice import Choice, prepare

chat_option = click.option("--chat", metavar="ID", help="Which chat of an account export to take.")
bot_option = click.option("--bot", metavar="ID", help="Which sender is the bot, by id or name.")


def _convert(file: Path, chat: str | None, bot: str | None) -> str:
    from nimbus_emu.replay.conversion import choose_chat, to_scenario
    from nimbus_emu.replay.desktop_json import read_export

    return to_scenario(choose_chat(read_export(file), chat), bot)


def _list_chats(file: Path, as_json: bool) -> str:
    from dataclasses import asdict

    from nimbus_emu.replay.desktop_json import read_export

    chats = read_export(file)
    if not as_json:
        return printable("\n".join(map(str, chats)))
    listed = [
        {"id": chat.id, "name": chat.name, "messages": [asdict(each) for each in chat.messages]}
        for chat in chats
    ]
    return json.dumps({"chats": listed})


@click.command("import")
@click.argument("file", type=PATH)
@click.option("-o", "--output", type=PATH, metavar="FILE", help="[default: standard output]")
@chat_option
@bot_option
@click.option("--list", "lists", is_flag=True, help="List the chats instead.")
@click.option("--json", "as_json", is_flag=True, help="With --list: the messages too, as JSON.")
def import_(
    file: Path, output: Path | None, chat: str | None, bot: str | None, lists: bool, as_json: bool
) -> None:
    """Turn a Telegram Desktop JSON export into a scenario."""
    if as_json and not lists:
        raise BadInput("--json goes with --list")
    if output and output.exists() and file.exists() and output.samefile(file):
        raise BadInput(f"{output} is the export itself; choose another output")
    text = _list_chats(file, as_json) + "\n" if lists else _convert(file, chat, bot)
    if output:
        write_text(output, text)
    else:
        click.echo(text.encode(), nl=False)


@click.command()
@click.argument("file", type=PATH)
@device_options
@chat_option
@bot_option
@verbose_option
def replay(file: Path, choice: Choice, chat: str | None, bot: str | None, verbose: bool) -> None:
    """Import a Telegram export and run it."""
    from nimbus_emu.runner.suite import exit_code_of, run_loaded
    from nimbus_emu.scenario.document import load
    from nimbus_emu.scenario.yaml_source import Source

    loaded = load(Source(f"{file} (as imported)", _convert(file, chat, bot)))
    backend = prepare(choice)
    click.echo(f"Replaying {sum(bool(step.turn) for step in loaded.scenario.steps)} message(s)")
    running = (run_loaded(each, backend, choice.seed) for each in [loaded])
    sys.exit(exit_code_of(show_results(running, backend, verbose=verbose)))


COMMANDS = (import_, replay)
