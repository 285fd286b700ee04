"""Builds Telegram exports for the tests."""

import html

from nimbus_emu.language.document import load
from nimbus_emu.language.yaml_source import Source

HUMAN, BOT = "user4100000007", "user7100000009"
NAMES = {HUMAN: "Ada Quill", BOT: "Desk"}
AWKWARD = ["no", "1e3", "007", "null", ": #", "שלום 🙂", "a\n\tb ", "*x* {n}", "\x01\x85\u2028"]


def message(sender, text, second=0, **more):
    date = {"date": "2026-05-04T10:00:00", "date_unixtime": str(1_777_888_800 + second)}
    return {
        "type": "message",
        **date,
        "from": NAMES.get(sender),
        "from_id": sender,
        "text": text,
        **more,
    }


def bot_chat(*messages, chat_id=7_100_000_009):
    return {"name": "Desk", "type": "bot_chat", "id": chat_id, "messages": list(messages)}


def imported(cli, path, *options):
    result = cli("import", path, *options)
    assert result.exit_code == 0, result.output
    return load(Source("imported", result.stdout)).scenario


def steps_of(cli, path, *options):
    """Those that come from the chat."""
    return [step for step in imported(cli, path, *options).steps if step.verb != "verify"]


def turns_of(cli, path, *options):
    return [step.turn for step in imported(cli, path, *options).steps if step.turn]


def update(number, text=None, kind="message", chat=41_000_007, **more):
    sender = {"id": 41_000_007, "first_name": "Ada", "last_name": "Quill", "username": "quillpen"}
    fields = {"message_id": number, "from": sender, "chat": {"id": chat}, "date": 1_777_888_800}
    return {"update_id": number, kind: {**fields, **({"text": text} if text else {}), **more}}


def html_message(sender, text, extra=""):
    name = f'<div class="from_name">\n{html.escape(sender)}\n  </div>' if sender else ""
    body = html.escape(text).replace("\n", "<br>").replace("\x01", "&#x01;")
    return (
        '<div class="message default clearfix"><div class="body">'
        '<div class="pull_right date details" title="04.05.2026 12:00:00 UTC+02:00">12:00</div>'
        f'{name}{extra}<div class="text">\n{body}\n  </div></div></div>\n'
    )


def html_page(*parts, title="Desk"):
    return (
        f'<!DOCTYPE html>\n<html><body><div class="page_header"><div class="text bold">\n{title}\n'
        f'</div></div><div class="history">\n{"".join(parts)}</div></body></html>\n'
    )
