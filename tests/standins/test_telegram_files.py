import asyncio

import pytest
import telegram

from nimbus_emu.nimbus.stand_ins import BOT_TOKEN
from nimbus_emu.services.ledger import Injection
from nimbus_emu.services.telegram.messages import Party, Post
from nimbus_emu.services.telegram.people import OWNER_CHAT


@pytest.fixture
def with_bot(origins):
    urls = {
        "base_url": f"{origins['telegram']}/bot",
        "base_file_url": f"{origins['telegram']}/file/bot",
    }

    async def run(use):
        async with telegram.Bot(BOT_TOKEN, **urls) as bot:
            return await use(bot)

    return lambda use: asyncio.run(run(use))


def test_a_voice_note_can_be_downloaded(with_bot, services):
    services.telegram.post(Post(Party(OWNER_CHAT, "Owner"), "", "voice", audio=b"OggS\r\n\0"))

    async def download(bot):
        (update,) = await bot.get_updates()
        return await (await update.message.voice.get_file()).download_as_bytearray()

    assert with_bot(download) == b"OggS\r\n\0"


@pytest.mark.parametrize("kind", ["voice", "audio", "photo", "document"])
def test_each_kind_of_file_is_taken(with_bot, services, kind):
    message = with_bot(lambda bot: getattr(bot, f"send_{kind}")(OWNER_CHAT, b"\x89PNG\r\n--"))
    assert getattr(message, kind)
    assert [(each["kind"], each["bytes"]) for each in services.telegram.deliveries_since(0)] == [
        (kind, 8)
    ]


@pytest.mark.filterwarnings("ignore:Deprecated since")
def test_errors_reach_the_sdk(with_bot, services):
    with pytest.raises(telegram.error.BadRequest, match="file_id"):
        with_bot(lambda bot: bot.get_file("none"))
    with pytest.raises(telegram.error.BadRequest, match="Image_process_failed"):
        with_bot(lambda bot: bot.send_photo(OWNER_CHAT, b"text"))
    for fault, error in (
        (Injection(429, 0, 1, 7), "Retry in 7"),
        (Injection(403, 0, 1), "njected"),
    ):
        services.ledger.inject("sendMessage", fault)
        with pytest.raises((telegram.error.RetryAfter, telegram.error.Forbidden), match=error):
            with_bot(lambda bot: bot.send_message(OWNER_CHAT, "Hi"))
