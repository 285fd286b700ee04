import asyncio

import pytest
import requests
import telegram

from nimbus_emu.nimbus.stand_ins import BOT_TOKEN
from nimbus_emu.services.telegram.people import OWNER_CHAT


@pytest.fixture
def with_bot(origins):
    async def run(use, token):
        async with telegram.Bot(token, base_url=f"{origins['telegram']}/bot") as bot:
            return await use(bot)

    return lambda use, token=BOT_TOKEN: asyncio.run(run(use, token))


def say(origins, text):
    requests.post(
        f"{origins['telegram']}/user/messages", {"text": text}, timeout=30
    ).raise_for_status()


def test_an_update_is_served_until_a_higher_offset_confirms_it(origins, with_bot):
    say(origins, "one 🙂")
    say(origins, "two")

    async def poll(bot):
        first, _ = await bot.get_updates()
        return (
            first,
            await bot.get_updates(first.update_id),
            await bot.get_updates(first.update_id + 1),
        )

    first, again, rest = with_bot(poll)
    assert (first.message.text, first.message.chat.id) == ("one 🙂", OWNER_CHAT)
    assert (len(again), [update.message.text for update in rest]) == (2, ["two"])


def test_the_wire_has_telegrams_escapes_and_line_break(origins):
    say(origins, "🙂")
    body = requests.get(f"{origins['telegram']}/bot{BOT_TOKEN}/getUpdates", timeout=30).text
    assert "\\ud83d\\ude42" in body
    assert ',\n"message"' in body


@pytest.mark.parametrize(
    ("message", "cause"),
    [
        ({"text": ""}, "text is empty"),
        ({"text": " \n"}, "must be non-empty"),
        ({"text": "🙂" * 4097}, "is too long"),
        ({"text": "a", "chat_id": 705_032_705}, "(?i)chat not found"),
        ({"text": "a <x>", "parse_mode": "HTML"}, "at byte offset 2"),
        ({"text": "a_b", "parse_mode": "Markdown"}, "find end of the entity"),
        ({"text": "Hi.", "parse_mode": "MarkdownV2"}, "is reserved"),
        ({"text": "a", "parse_mode": "rst"}, "(?i)unsupported parse_mode"),
    ],
)
def test_send_message_refuses_what_telegram_refuses(with_bot, message, cause):
    with pytest.raises(telegram.error.BadRequest, match=cause):
        with_bot(lambda bot: bot.send_message(**{"chat_id": OWNER_CHAT, **message}))


def test_the_limit_counts_characters_after_markup(with_bot):
    text = f"<b>{'🙂' * 4096}</b>"
    assert with_bot(lambda bot: bot.send_message(OWNER_CHAT, text, "HTML")).text == "🙂" * 4096


def test_a_wrong_token_is_refused(with_bot):
    with pytest.raises(telegram.error.InvalidToken):
        with_bot(lambda bot: bot.get_me(), "1:wrong")


def test_of_two_pollers_one_gets_409(origins):
    def poll():
        url = f"{origins['telegram']}/bot{BOT_TOKEN}/getUpdates?timeout=30"
        return requests.get(url, timeout=60).status_code

    async def compete():
        polls = [asyncio.create_task(asyncio.to_thread(poll)) for _ in range(2)]
        await asyncio.wait(polls, return_when=asyncio.FIRST_COMPLETED)
        say(origins, "wake up")
        return sorted(await asyncio.gather(*polls))

    assert asyncio.run(compete()) == [200, 409]
