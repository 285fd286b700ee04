"""`flash ls`, `flash cat` and `flash extract`."""

import sys
from pathlib import Path
from typing import TYPE_CHECKING

import click

from nimbus_emu.cli.options import PATH
from nimbus_emu.errors import BadInput
from nimbus_emu.reports.plain_text import printable

if TYPE_CHECKING:
    from nimbus_emu.flash.listing import Listing

secrets_option = click.option("--secrets", is_flag=True, help="Include keys, tokens and passwords.")


def _report_gaps(listing: "Listing") -> None:
    for note in listing.notes:
        click.echo(f"note: {printable(note)}", err=True)
    if listing.damage:
        raise BadInput("\n".join(listing.damage))


@click.group()
def flash() -> None:
    """Show what a run left in /flash, /card and /nvs.

    STATE is a state folder or a 16 MB flash dump. It is never changed.
    """


@flash.command()
@click.argument("state", type=PATH)
@click.argument("path", default="/")
def ls(state: Path, path: str) -> None:
    """List the files at and below PATH, with their sizes in bytes."""
    from nimbus_emu.flash.listing import list_files

    listing = list_files(state, path)
    for file in listing.files:
        shown = printable(file.path).replace("\n", "\\n")
        click.echo(f"{file.size:>9}  {shown}{'  (secret)' if file.is_secret else ''}")
    _report_gaps(listing)


@flash.command()
@click.argument("state", type=PATH)
@click.argument("path")
@secrets_option
def cat(state: Path, path: str, secrets: bool) -> None:
    """Print one file."""
    from nimbus_emu.flash.listing import list_files

    listing = list_files(state, path)
    file = next((file for file in listing.files if file.path == listing.path), None)
    if not file:
        raise BadInput(f"{listing.path} is a folder; `flash ls` lists it")
    if file.is_secret and not secrets:
        raise BadInput(f"{file.path} is a secret; add --secrets to show it")
    if sys.stdout.isatty():
        click.echo(printable(file.read().decode(errors="backslashreplace")).removesuffix("\n"))
    else:
        click.echo(file.read(), nl=False)


@flash.command()
@click.argument("state", type=PATH)
@click.argument("path", default="/")
@click.option("-o", "--output", type=PATH, metavar="DIR", required=True, help="Where to copy to.")
@secrets_option
def extract(state: Path, path: str, output: Path, secrets: bool) -> None:
    """Copy the files at and below PATH into a folder, overwriting nothing."""
    from nimbus_emu.flash.extraction import extract_files
    from nimbus_emu.flash.listing import list_files

    listing = list_files(state, path)
    files = [file for file in listing.files if secrets or not file.is_secret]
    if withheld := ", ".join(file.path for file in listing.files if file.is_secret and not secrets):
        if not files:
            raise BadInput(f"add --secrets to extract {withheld}")
        listing.notes.append(f"left out without --secrets: {withheld}")
    unreadable = extract_files(files, output, state)
    count = len(files) - len(unreadable)
    click.echo(f"Extracted {count} file{'' if count == 1 else 's'} to {printable(str(output))}.")
    listing.damage += unreadable
    _report_gaps(listing)


COMMANDS = (flash,)
