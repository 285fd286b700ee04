"""The options that connect a device to real services, for `serve` and `record`."""

import os
from functools import wraps
from typing import TYPE_CHECKING, Any

import click

from nimbus_emu.cli.options import PATH, Command
from nimbus_emu.errors import BadInput
from nimbus_emu.reports.plain_text import printable

if TYPE_CHECKING:
    from nimbus_emu.nimbus.live import Wiring
    from nimbus_emu.nimbus.replay.upstream import Upstream

SECRET_VARIABLES = {
    "telegram": "TELEGRAM_BOT_TOKEN",
    "openai": "OPENAI_API_KEY",
    "anthropic": "ANTHROPIC_API_KEY",
    "mistral": "MISTRAL_API_KEY",
    "custom": "CUSTOM_API_KEY",
}
_OPTIONS = (
    *(
        click.option(
            f"--{service}",
            metavar="URL",
            help=f"Use the real service at URL, with the secret in {variable}.",
        )
        for service, variable in SECRET_VARIABLES.items()
    ),
    click.option(
        "--embeddings",
        metavar="MODEL[=URL]",
        help="The embedding model, at --custom unless a URL is given.",
    ),
    click.option("--service", metavar="HOST[=URL]", multiple=True, help="A host of your own."),
    click.option("--owner", type=int, metavar="ID", help="Your Telegram chat. Others are ignored."),
    click.option("--allow", type=int, metavar="ID", multiple=True, help="Another chat to answer."),
    click.option("--set", metavar="NAME=VALUE", multiple=True, help="A device setting."),
    click.option("--state", type=PATH, metavar="DIR", help="Keep the flash and the card here."),
)


def say(text: str) -> None:
    click.echo(printable(text), err=True)


def live_options(command: Command) -> Command:
    """Passes them on as `wiring` and `state`."""

    @wraps(command)
    def with_wiring(**arguments: Any) -> None:
        names = (*SECRET_VARIABLES, "embeddings", "service", "owner", "allow", "set")
        wiring = _wiring({name: arguments.pop(name) for name in names})
        command(wiring=wiring, **arguments)

    decorated: Command = with_wiring
    for option in reversed(_OPTIONS):
        decorated = option(decorated)
    return decorated


def _wiring(given: dict[str, Any]) -> "Wiring":
    from nimbus_emu.nimbus.live import Wiring

    for each in given["set"]:
        if "=" not in each:
            raise BadInput(f"--set {each}: expected NAME=VALUE")
    settings = dict(each.split("=", 1) for each in given["set"])
    embeddings = _embeddings(given["embeddings"], bool(given["custom"]))
    return Wiring(_upstreams(given), settings, given["owner"], given["allow"], *embeddings)


def _secret(variable: str) -> str:
    return os.environ.get(variable, "").strip()


def _upstreams(given: dict[str, Any]) -> dict[str, "Upstream"]:
    from nimbus_emu.nimbus.replay.upstream import Upstream
    from nimbus_emu.nimbus.stand_ins import HOSTS, SECRETS

    upstreams = {}
    for service, variable in SECRET_VARIABLES.items():
        if not given[service]:
            continue
        # A custom host may be a local server that needs no key.
        if not _secret(variable) and service != "custom":
            raise BadInput(f"--{service} needs its secret in {variable}")
        upstreams[service] = Upstream(given[service], SECRETS[service], _secret(variable))
    for host, _, url in (each.partition("=") for each in given["service"]):
        if host in (*HOSTS, *HOSTS.values()):
            raise BadInput(f"--service {host}: that has an option of its own")
        upstreams[host] = Upstream(url or f"https://{host}", "", "")
    return upstreams


def _embeddings(given: str | None, has_custom: bool) -> tuple[str | None, "Upstream | None"]:
    from nimbus_emu.nimbus.replay.upstream import Upstream
    from nimbus_emu.nimbus.stand_ins import SECRETS

    if given is None:
        return None, None
    model, _, url = given.partition("=")
    if not model or "://" in model:
        raise BadInput(f"--embeddings {given}: expected MODEL or MODEL=URL")
    if not url and not has_custom:
        raise BadInput(f"--embeddings needs a server: {model}=URL, or --custom URL")
    return model, Upstream(url, SECRETS["custom"], _secret("EMBEDDINGS_API_KEY")) if url else None
