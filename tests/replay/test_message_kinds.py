"""Rich messages, forums, Telegram for macOS, and what cannot be read."""

import json
from pathlib import Path

import pytest

from nimbus_emu.language.values import parse_duration
from nimbus_emu.nimbus.replay import desktop_html, exchanges, json_stream
from nimbus_emu.nimbus.replay.html_dates import dates_of
from tests.replay.exports import (
    BOT,
    HUMAN,
    bot_chat,
    html_message,
    html_page,
    imported,
    message,
    turns_of,
    update,
)

SAMPLES = Path(__file__).with_name("samples")
DOUBT = "Not understood, so not checked: 1 "


def chat_in(cli, path):
    (chat,) = json.loads(cli("import", path, "--list", "--json").stdout)["chats"]
    return chat


def plain(text):
    return {"type": "plain", "text": text}


def paragraph(text):
    return {"type": "paragraph", "text": text}


def topic(number):
    return {"id": number, "type": "service", "action": "topic_created", "title": "Oats"}


def forum(*rows):
    return {**bot_chat(*rows), "type": "private_supergroup"}


@pytest.mark.parametrize(
    ("name", "title", "texts"),
    [
        ("desktop-rich-answer.json", "Shed Bot", ["Is the pump on?", "It has run since nine."]),
        ("update-rich-message.json", "Ada", ["Water the ferns."]),
        ("update-guest-message.json", "Workshop", ["@shed_bot how warm is it?"]),
        ("updates-boost-left-out.jsonl", "Workshop", ["Thanks for that"]),
        ("macos-name-and-dates.html", "Shed Helper", ["Is the pump on?", "It is on."]),
    ],
)
def test_samples_are_read_without_a_doubt(cli, name, title, texts):
    chat = chat_in(cli, SAMPLES / name)
    assert (chat["name"], [each["text"] for each in chat["messages"]]) == (title, texts)
    assert not cli("import", SAMPLES / name).stderr


def test_wokwis_shortest_units(cli, target):
    assert (parse_duration("250us"), parse_duration("3000ns")) == (250, 3)
    assert cli("run", SAMPLES / "wokwi-delay-in-us.yaml", "--target", target).exit_code == 0


def test_a_rich_update_is_read_as_the_firmware_reads_it(cli, export, scenario, target):
    cells = [[{"text": text, "align": "left"} for text in row] for row in ("ab", "cd")]
    blocks = [
        {"type": "heading", "text": "Plan", "size": 1},
        paragraph(["See ", {"type": "url", "text": {"type": "bold", "text": "it"}, "url": "x.y"}]),
        {"type": "list", "items": [{"label": f"{n}.", "blocks": [paragraph("Dig")]} for n in "12"]},
        {"type": "table", "cells": cells},
        {"type": "details", "summary": "More", "blocks": [paragraph("Inside")]},
        {"type": "photo", "photo": [], "caption": {"text": "Fern", "credit": "Bo"}},
    ]
    (turn,) = turns_of(cli, export(update(1, rich_message={"blocks": blocks})))
    assert turn.say == "Plan\nSee it (x.y)\n1. Dig\n2. Dig\na | b\nc | d\nMore\nInside\nFern\nBo"
    step = {"turn": {"say": turn.say, "rich": blocks, "expect": {"reply": turn.say}}}
    result = cli("run", scenario(json.dumps({"steps": [step]})), "--target", target)
    assert result.exit_code == 0, result.output


def test_desktops_rich_answer_is_expected_and_scrubbed(cli, export):
    mention = {"type": "mention_name", "user_id": "77", "text": plain("Zebulon")}
    blocks = [
        paragraph({"type": "concat", "text": [mention, {"type": "math", "source": "+1"}]}),
        {"type": "list", "items": [{"num": "1.", "text": plain("Dig")}]},
        {"type": "table", "title": plain("Beds"), "rows": [{"cells": [{"text": plain("a")}] * 2}]},
        {"type": "quote", "text": plain("Sow"), "caption": {"type": "empty"}},
    ]
    chat = bot_chat(message(HUMAN, "Plan?"), message(BOT, "", rich_message={"blocks": blocks}))
    assert turns_of(cli, export(chat))[0].expect.reply == "person-2+1\n1. Dig\nBeds\na | a\nSow"


def nested(depth):
    return paragraph(json.loads("[" * depth + '"deep"' + "]" * depth))


@pytest.mark.parametrize(
    "answer",
    [
        message(BOT, "", rich_message={"blocks": [paragraph("Half"), {"type": "hologram"}]}),
        message(BOT, "", rich_message={"blocks": [paragraph("Half")], "part": True}),
        message(BOT, "", rich_message={"blocks": [paragraph({"type": "hologram"})]}),
        message(BOT, "", rich_message={"blocks": [nested(100)]}),
        message(BOT, "", rich_message="?"),
        message(BOT, "", hologram={}),
        message(BOT, "ab " * 40_000),
        {"id": 2, "type": "unsupported"},
    ],
)
def test_an_unread_answer_is_reported_and_expects_nothing(cli, export, answer):
    path = export(bot_chat(message(HUMAN, "Hi"), answer, message(HUMAN, "So?"), message(BOT, "So")))
    result = cli("import", path)
    assert DOUBT in result.stderr
    assert f"# {DOUBT}" in result.stdout
    unread, read = turns_of(cli, path)
    assert (unread.has("expect"), unread.has("llm"), read.expect.reply) == (False, False, "So")


def test_an_answer_without_text_is_no_silence(cli, export, target):
    path = export(bot_chat(message(HUMAN, "Draw"), message(BOT, "", photo="a.jpg")))
    assert not turns_of(cli, path)[0].has("expect")
    assert cli("replay", path, "--target", target).exit_code == 0


@pytest.mark.parametrize(
    "answer",
    [
        html_message("Desk", "", '<div class="hologram">Hello</div>'),
        html_message("Desk", "Half", '<div class="rich_message">Hello</div>'),
        '<div class="message service">This message is not supported by this version</div>',
    ],
)
def test_an_unread_html_answer_expects_nothing(cli, export, answer):
    path = export(html_page(html_message("Desk", "Hi"), html_message("Ada", "/start"), answer))
    assert DOUBT in cli("import", path).stderr
    assert not turns_of(cli, path)[0].has("expect")


def test_unknown_updates_are_counted_and_service_messages_are_not(cli, export):
    press = {"update_id": 4, "callback_query": {}}
    path = export([update(1, "Hi"), update(2, users_shared={}), update(3, hologram={}), press])
    assert len(chat_in(cli, path)["messages"]) == 1
    assert cli("import", path).stderr.count(DOUBT) == 2


def test_answers_in_a_forum_belong_to_their_topic(cli, export, target):
    path = export(
        forum(
            topic(1),
            topic(2),
            message(HUMAN, "Oats, Ada?", id=3, reply_to_message_id=1),
            message(HUMAN, "Rye?", id=4, reply_to_message_id=2),
            message(BOT, "No oats, Ada.", id=5, reply_to_message_id=3),
            message(BOT, "No rye.", id=6, reply_to_message_id=2),
            message(HUMAN, "Why?", id=7, reply_to_message_id=5),
            message(HUMAN, "General", id=8),
        )
    )
    turns = turns_of(cli, path, "--bot", BOT)
    assert [(turn.topic, turn.quote, turn.expect.reply) for turn in turns] == [
        (1, None, "No oats, person-1."),
        (2, None, "No rye."),
        (1, "No oats, person-1.", None),
        (None, None, None),
    ]
    assert "internal: 256" in cli("import", path, "--bot", BOT).stdout
    result = cli("replay", path, "--bot", BOT, "--target", target)
    assert result.exit_code == 0, result.output


def test_an_answer_too_far_behind_is_no_silence(cli, export, monkeypatch):
    monkeypatch.setattr(exchanges, "_WAITING_MAX", 2)
    asked, late = (message(who, "Oats", reply_to_message_id=1) for who in (HUMAN, BOT))
    path = export(forum(topic(1), asked, *[message(HUMAN, "Chatter")] * 3, late))
    turns = turns_of(cli, path, "--bot", BOT)
    assert [turn.has("expect") for turn in turns] == [False, True, True, True]


def test_only_a_forums_thread_is_a_topic(cli, export, target):
    thread = {"chat": -5, "message_thread_id": 9, "reply_to_message": {"text": "All of it"}}
    path = export(
        [
            update(1, "A", is_topic_message=True, quote={"text": "of it"}, **thread),
            update(2, "B", **thread),
        ]
    )
    turns = turns_of(cli, path)
    assert [(turn.topic, turn.quote) for turn in turns] == [(9, "of it"), (None, "All of it")]
    result = cli("replay", path, "--target", target)
    assert result.exit_code == 0, result.output


def test_html_has_topics_and_leaves_calls_out(cli, export):
    page = html_page(
        '<div class="message service" id="message7">Ada created topic &laquo;Oats&raquo;</div>',
        html_message("Ada", "", '<div class="media_wrap"><div class="media_call"></div></div>'),
        html_message("", "Hi", '<div class="reply_to"><a href="#go_to_message7">this</a></div>'),
    )
    assert [each["sender"] for each in chat_in(cli, export(page))["messages"]] == ["Ada"]
    assert turns_of(cli, export(page))[0].topic == 7


def test_macos_tells_the_bot_edits_forwards_and_later_pages(cli, export):
    page = (SAMPLES / "macos-name-and-dates.html").read_text()
    page = page.replace("the pump", "Bo Reed").replace(
        "08:15</div>",
        'edited 08:15</div><div class="forwarded_from">Forwarded from Bo Reed</div>',
        1,
    )
    asked, edit = turns_of(cli, path := export(page, name="messages.html"))
    assert (asked.say, asked.expect.reply, edit.edited) == ("Is name-1 on?", "It is on.", True)
    assert imported(cli, path).device.clock == 1_777_882_500
    link = '<div class="pagination"><a href="messages2.html">Next</a></div></body>'
    assert (
        "is missing" in cli("import", export(page.replace("</body>", link), name=path.name)).output
    )


@pytest.mark.parametrize(
    ("title", "date"),
    [
        ("4 мая 2026, 08:15:00", 1_777_882_500),
        ("04.05.2026 11:15:00 GMT+03:00", 1_777_882_500),
        ("4 toukokuuta 2026, 08:15:00", None),
        ("31 February 2026, 08:15:00", None),
    ],
)
def test_html_dates(title, date):
    assert dates_of(title)[0] == date


@pytest.mark.parametrize("form", ["JSON", "HTML"])
def test_a_message_past_the_limit_is_refused(cli, export, monkeypatch, form):
    for module in (json_stream, desktop_html):
        monkeypatch.setattr(module, "VALUE_CHARACTERS_MAX", 1_600_000)
    for length, exit_code in ((1_500_000, 0), (1_700_000, 2)):
        text = "a" * length
        data = html_page(html_message("Ada", text))
        result = cli(
            "import", export(bot_chat(message(HUMAN, text)) if form == "JSON" else data), "--list"
        )
        assert (result.exit_code, "limit" in result.output) == (exit_code, bool(exit_code))


def test_a_message_of_endless_tags_is_refused(cli, export):
    result = cli("import", export(html_page(html_message("Ada", "a\n" * 300_000))))
    assert (result.exit_code, "200,000 tags" in result.output) == (2, True)
