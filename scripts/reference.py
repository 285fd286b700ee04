"""Writes the manual's command and scenario references from the code.

Run `python scripts/reference.py` after changing an option, a key or one of their descriptions.
"""

import json
import subprocess
import sys
from collections.abc import Iterator
from dataclasses import fields
from pathlib import Path
from typing import Any

import click

from nimbus_emu.cli.main import main
from nimbus_emu.targets.options import Choice

DOCS = Path(__file__).parents[1] / "docs"
NOTICE = "<!-- Written by scripts/reference.py. Change the code, not this file. -->"
COMMANDS_INTRO = """\
# Commands

Every command exits with 0 when all is well, 1 when a check failed, 2 for bad input or when every
scenario was skipped, and 3 when the target could not start.

## Options that choose a device

Every command that runs a device takes these, and says which firmware ran. A name before the colon
is the [target](targets.md) that an option is for.
"""
KEYS_INTRO = """\
# Scenario keys

This page lists every key of a scenario file. [Scenarios](scenarios.md) explains how checks work,
and [Input](input.md) how to write durations, sizes and dates.
"""
# The page that explains each command.
PAGES = {
    "build": "targets.md",
    "check-turn": "../guarding-turns.md#check-one-answer",
    "diff": "diff.md",
    "explore": "explore.md",
    "flash": "state.md",
    "headroom": "headroom.md",
    "heap": "../hunting.md#the-heap-shrinks",
    "import": "import.md",
    "init": "../ci.md",
    "mutate": "mutate.md",
    "record": "recording.md",
    "replay": "../replay.md",
    "run": "../ci.md",
    "serve": "serve.md",
    "sweep": "sweeps.md",
    "triage": "triage.md",
    "upgrade": "../upgrading.md",
}
PLACES = {"say": -1, "expect": 1}
DEVICE_OPTIONS = {each.name for each in fields(Choice)}
Schema = dict[str, Any]


def one_line(text: str | None) -> str:
    return " ".join((text or "").split())


def option_lines(options: list[click.Parameter], context: click.Context) -> Iterator[str]:
    for option in options:
        if record := option.get_help_record(context):
            yield f"- `{record[0]}`: {one_line(record[1])}"


def command_lines(command: click.Command, name: str, shared: set[str]) -> Iterator[str]:
    context = click.Context(command, info_name=name)
    if isinstance(command, click.Group):
        for each in command.list_commands(context):
            if below := command.get_command(context, each):
                yield from command_lines(below, f"{name} {each}".strip(), shared)
        return
    options = [each for each in command.params if isinstance(each, click.Option)]
    chooses_device = shared <= {each.name for each in options}
    own = [each for each in options if not (chooses_device and each.name in shared)]
    usage = " ".join(["nimbus-emu", name, *command.collect_usage_pieces(context)])
    about = one_line(command.help)
    about += " It takes the options that choose a device." * chooses_device
    if page := PAGES.get(name.split()[0]):
        about += f" See [the manual]({page})."
    yield from ("", f"## {name}", "", f"`{usage}`", "", about)
    if own:
        yield from ("", *option_lines([*own], context))


def commands_page() -> str:
    context = click.Context(main)
    run = main.get_command(context, "run")
    assert run
    shared = [each for each in run.params if each.name in DEVICE_OPTIONS]
    lines = [
        *option_lines(shared, context),
        *command_lines(main, "", {each.name or "" for each in shared}),
    ]
    return "\n".join([NOTICE, COMMANDS_INTRO, *lines, ""])


def forms_of(schema: Schema) -> Iterator[Schema]:
    """The schema and all that may stand in its place or inside its lists."""
    yield schema
    inner = [*schema.get("anyOf", ()), schema.get("items"), schema.get("additionalProperties")]
    for each in inner:
        if isinstance(each, dict):
            yield from forms_of(each)


class Keys:
    def __init__(self, schema: Schema) -> None:
        self._top, self._definitions = schema["properties"], schema["$defs"]
        self._steps = self._definitions["Step"]["properties"]
        self._common = self._definitions["Expect"]["properties"]

    def page(self) -> str:
        sections = ("device", "limits", "services", "recording")
        top = {name: each for name, each in self._top.items() if name not in sections}
        lines = [NOTICE, KEYS_INTRO, "## At the top", "", *self._list(top)]
        for name in sections:
            lines += self._section(f"## {name}", name, self._top[name])
        beside = {name: self._steps[name] for name in ("name", "expect")}
        lines += [
            "",
            "## Steps",
            "",
            "A step is one of the verbs below. Beside the verb it may have:",
        ]
        lines += ["", *self._list(beside), "", "Every `expect` takes these keys:", ""]
        lines += self._list(self._common, skips_common=False)
        for name in sorted(self._steps.keys() - beside.keys()):
            lines += self._section(f"### {name}", name, self._steps[name])
        return "\n".join([*lines, ""])

    def _section(self, heading: str, name: str, schema: Schema) -> list[str]:
        inner = self._inside(schema)
        if name == "synthesis":
            same = f"It takes these keys of [`turn`](#turn): `{'`, `'.join(inner)}`."
            return ["", heading, "", f"{self._about(name, schema)} {same}"]
        listed = [*self._list(inner)]
        return ["", heading, "", self._about(name, schema), *[""] * bool(listed), *listed]

    def _inside(self, schema: Schema) -> Schema:
        names = (form["$ref"].rpartition("/")[2] for form in forms_of(schema) if "$ref" in form)
        keys = {
            key: each
            for name in names
            for key, each in self._definitions[name].get("properties", {}).items()
        }
        # The verbs have their own sections.
        is_a_step = self._steps.keys() <= keys.keys()
        return {key: each for key, each in keys.items() if not (is_a_step and key in self._steps)}

    def _about(self, name: str, schema: Schema) -> str:
        if not (text := one_line(schema.get("description"))):
            raise SystemExit(f"the scenario key `{name}` has no description: {schema}")
        choices = dict.fromkeys(each for form in forms_of(schema) for each in form.get("enum", ()))
        if choices:
            text += f" Values: `{'`, `'.join(map(str, choices))}`."
        if (default := schema.get("default")) is True or (choices and isinstance(default, str)):
            text += f" Default: `{str(default).lower()}`."
        return text

    def _list(self, keys: Schema, indent: str = "", skips_common: bool = True) -> Iterator[str]:
        for name, schema in sorted(keys.items(), key=lambda each: PLACES.get(each[0], 0)):
            if not (skips_common and self._common.get(name) == schema):
                yield f"{indent}- `{name}`: {self._about(name, schema)}"
                yield from self._list(self._inside(schema), f"{indent}  ")


def pages() -> dict[Path, str]:
    command = [sys.executable, "-m", "nimbus_emu", "schema"]
    schema = subprocess.run(command, capture_output=True, encoding="utf-8", check=True).stdout
    return {
        DOCS / "scenario.schema.json": schema,
        DOCS / "reference/commands.md": commands_page(),
        DOCS / "reference/scenario-keys.md": Keys(json.loads(schema)).page(),
    }


if __name__ == "__main__":
    for path, text in pages().items():
        path.write_text(text, encoding="utf-8")
