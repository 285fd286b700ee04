"""All the stand-ins of one device, with the credentials that they accept."""

import random
import zlib
from collections import defaultdict
from collections.abc import Callable
from functools import partial

from nimbus_emu.scenario.step_basics import OWNER
from nimbus_emu.standins import minilm
from nimbus_emu.standins.anthropic import Anthropic
from nimbus_emu.standins.custom import Custom
from nimbus_emu.standins.embedder import Embedder, embed
from nimbus_emu.standins.ledger import Ledger
from nimbus_emu.standins.mishaps import Mishaps
from nimbus_emu.standins.mistral import Mistral
from nimbus_emu.standins.openai import OpenAi
from nimbus_emu.standins.provider import Context, Provider
from nimbus_emu.standins.remote_jobs import RemoteJobs
from nimbus_emu.standins.telegram import Telegram
from nimbus_emu.wire.http import Handler, ServerConnection
from nimbus_emu.wire.link import Acceptor, Link
from nimbus_emu.wire.timers import Timers

OPENAI_KEY = "sk-stand-in-0123456789abcdef"
BOT_TOKEN = "7000000001:stand-in-0123456789abcdef0123456789"
SECRETS = {
    "openai": OPENAI_KEY,
    "anthropic": "sk-ant-stand-in-0123456789abcdef",
    "mistral": "mistral-stand-in-0123456789abcdef",
    "custom": "custom-stand-in-0123456789abcdef",
    "telegram": BOT_TOKEN,
}
HOSTS = {each.NAME: each.HOST for each in (OpenAi, Anthropic, Mistral, Custom)} | {
    "telegram": Telegram.HOST
}
# Above 2**32, so firmware that cuts chat ids to 32 bits answers nobody.
OWNER_CHAT = 5_000_000_001


def chat_id_of(sender: str) -> int:
    if sender == OWNER:
        return OWNER_CHAT
    is_id = sender.isascii() and sender.removeprefix("-").isdigit() and len(sender) <= 16
    return int(sender) if is_id else 6_000_000_000 + zlib.crc32(sender.encode())


def group_id_of(group: str) -> int:
    return -abs(chat_id_of(group))


def allowed_chats(allow: list[str], groups: frozenset[str]) -> list[int]:
    """The owner's comes first."""
    others = (group_id_of(name) if name in groups else chat_id_of(name) for name in allow)
    return [OWNER_CHAT, *others]


def embedder_named(name: str) -> Embedder:
    return minilm.load().embed if name == "minilm" else embed


def web_token(seed: int) -> str:
    return random.Random(seed).randbytes(12).hex()


class Services:
    def __init__(
        self,
        timers: Timers,
        date: Callable[[], int],
        keeps_traffic: bool = False,
        secrets: dict[str, str] = SECRETS,
    ) -> None:
        self.ledger = Ledger(keeps_traffic)
        self.mishaps = Mishaps(timers)
        self._connections: dict[str, list[ServerConnection]] = defaultdict(list)
        self.context = context = Context(self.ledger, timers, date, RemoteJobs(timers))
        self.scripts, self.jobs = context.scripts, context.jobs
        self.telegram = Telegram(secrets["telegram"], OWNER_CHAT, self.ledger, timers, date)
        self.openai = OpenAi(secrets["openai"], context)
        others = (kind(secrets[kind.NAME], context) for kind in (Anthropic, Mistral, Custom))
        self.providers: dict[str, Provider] = {each.NAME: each for each in (self.openai, *others)}
        # Recording and playback put their own here.
        self.handlers: dict[str, Handler] = {**self.providers, "telegram": self.telegram}

    def acceptor(self, service: str) -> Acceptor:
        return partial(self._accept, service)

    def hang_up(self, service: str) -> None:
        for connection in self._connections[service]:
            connection.hang_up()

    def _accept(self, service: str, link: Link) -> ServerConnection:
        served = partial(self.mishaps.serve, self.handlers[service])
        connection = ServerConnection(served, self.ledger.refusals.append, link)
        still_open = [each for each in self._connections[service] if each.is_open]
        self._connections[service] = [*still_open, connection]
        return connection
