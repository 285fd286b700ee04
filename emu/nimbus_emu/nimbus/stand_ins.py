"""The stand-ins that a Nimbus device is provisioned for, and the credentials that they accept."""

import random
from typing import Any, cast

from nimbus_emu.nimbus import minilm
from nimbus_emu.nimbus.embedder import Embedder, embed
from nimbus_emu.nimbus.services.anthropic import Anthropic
from nimbus_emu.nimbus.services.custom import Custom
from nimbus_emu.nimbus.services.mistral import Mistral
from nimbus_emu.nimbus.services.openai import OpenAi
from nimbus_emu.nimbus.services.provider import Provider, context_of
from nimbus_emu.services.network import Network
from nimbus_emu.services.telegram.bot_api import Telegram

_KINDS = (OpenAi, Anthropic, Mistral, Custom, Telegram)
SECRETS = {each.NAME: each.SECRET for each in _KINDS}
HOSTS = {each.NAME: each.HOST for each in _KINDS}
OPENAI_KEY, BOT_TOKEN = OpenAi.SECRET, Telegram.SECRET


def embedder_named(name: str) -> Embedder:
    return minilm.load().embed if name == "minilm" else embed


def web_token(seed: int) -> str:
    return random.Random(seed).randbytes(12).hex()


class Services(Network):
    """A network whose stand-ins Nimbus's verbs can reach by name."""

    def __init__(self, *given: Any, **named: Any) -> None:
        super().__init__(*given, **named)
        self.context = self.around.shared(context_of)
        self.scripts, self.jobs = self.context.scripts, self.context.jobs
        self.telegram = cast(Telegram, self.by_name[Telegram.NAME])
        self.openai = cast(OpenAi, self.by_name[OpenAi.NAME])
        self.providers = {
            name: each for name, each in self.by_name.items() if isinstance(each, Provider)
        }
