import csv
import json

import pytest

from nimbus_emu.scenario.document import load
from nimbus_emu.scenario.yaml_source import Source
from tests.support import CORPUS, needs_corpus

HUMAN, BOT = "user4100000007", "user7100000009"
AWKWARD = ["no", "1e3", "007", "null", ": #", "שלום 🙂", "a\n\tb ", "*x* {n}", "\x01\x85\u2028"]


def message(sender, text, second=0, **more):
    date = {"date": "2026-05-04T10:00:00", "date_unixtime": str(1_777_888_800 + second)}
    return {"type": "message", **date, "from": sender[-1], "from_id": sender, "text": text, **more}


def bot_chat(*messages, chat_id=7_100_000_009):
    return {"name": "Desk", "type": "bot_chat", "id": chat_id, "messages": list(messages)}


@pytest.fixture
def export(tmp_path):
    def write(data, encoding="utf-8"):
        path = tmp_path / "result.json"
        path.write_text(data if isinstance(data, str) else json.dumps(data, indent=1), encoding)
        return path

    return write


def imported(cli, path, *options):
    result = cli("import", path, *options)
    assert result.exit_code == 0, result.output
    return load(Source("imported", result.stdout)).scenario


def test_the_bots_answers_become_scripted_turns(cli, export):
    chat = bot_chat(
        message(HUMAN, [{"type": "bot_command", "text": "/start"}, " now"]),
        {"type": "service", "action": "pin_message", "text": ""},
        message(BOT, "Hello."),
        message(BOT, "Ask away."),
        message(HUMAN, "", 20, media_type="sticker"),
        message(HUMAN, "Unanswered", 30),
        message(HUMAN, "Next day", 86_430),
    )
    first, pause, second, jump, _ = imported(cli, export(chat, "utf-8-sig")).steps
    assert (first.turn.say, first.turn.expect.reply) == ("/start now", "Hello.\n\nAsk away.")
    assert (pause.wait, jump.clock.seconds, second.turn.expect.reply) == (30_000_000, 86_400, None)


def test_awkward_texts_survive_import_and_replay(cli, export, target):
    path = export(bot_chat(*(message(who, text) for text in AWKWARD for who in (HUMAN, BOT))))
    turns = [step.turn for step in imported(cli, path).steps]
    assert [turn.say for turn in turns] == [turn.expect.reply for turn in turns] == AWKWARD
    result = cli("replay", path, "--target", target)
    assert result.exit_code == 0, result.output


def test_desktops_invalid_json_is_repaired(cli, export):
    text = json.dumps(bot_chat(message(HUMAN, "a@b \\x41", document_id="?")), indent=1)
    text = text.replace("@", "\\x02").replace('"?"', "(File not included.)")
    assert imported(cli, export(text)).steps[0].turn.say == "a\x02b \\x41"


def test_an_unclear_bot_or_chat_is_asked_for(cli, export):
    unclear = bot_chat(message(HUMAN, "Hi"), message(BOT, "Hello"), chat_id=5)
    path = export({"chats": {"list": [unclear, bot_chat()]}})
    assert "--chat ID:\n  5  Desk, 2 messages" in cli("import", path).output
    assert f"--bot ID:\n  {HUMAN}" in cli("import", path, "--chat", 5).output
    assert imported(cli, path, "--chat", 5, "--bot", BOT).steps[0].turn.expect.reply == "Hello"


@pytest.mark.parametrize(
    ("text", "cause"),
    [('{"messages": [{"text": "a', "cut off"), ("<html>", "format JSON"), ('{"a": 1}', "no chat")],
)
def test_what_is_no_export_exits_2(cli, export, text, cause):
    result = cli("import", export(text))
    assert result.exit_code == 2
    assert cause in result.output


@needs_corpus
def test_real_desktop_exports_have_their_counts_and_replay(cli, target):
    with (CORPUS / "telegram/index.tsv").open() as index:
        rows = [
            row for row in csv.DictReader(index, delimiter="\t") if "desktop-json" in row["format"]
        ]
    assert rows
    for row in rows:
        path = CORPUS / "telegram" / row["file"]
        chats = json.loads(cli("import", path, "--list", "--json").stdout)["chats"]
        texts = [message["text"] for chat in chats for message in chat["messages"]]
        counts = len(chats), len(texts), sum(map(bool, texts))
        assert counts == (int(row["chats"]), int(row["messages"]), int(row["with_text"])), path
        for chat in chats:
            result = cli("replay", path, "--chat", chat["id"], "--target", target)
            assert result.exit_code == 0, result.output
