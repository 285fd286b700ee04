import csv
import json

import pytest

from nimbus_emu.language import yaml_source
from tests.replay.exports import (
    AWKWARD,
    BOT,
    HUMAN,
    bot_chat,
    message,
    steps_of,
    turns_of,
)
from tests.support import CORPUS, needs_corpus


def test_the_bots_answers_become_scripted_turns(cli, export):
    chat = bot_chat(
        message(HUMAN, [{"type": "bot_command", "text": "/start"}, " now"]),
        {"type": "service", "action": "pin_message", "text": ""},
        message(BOT, "Hello."),
        message(BOT, "Ask away."),
        message(HUMAN, "", 20, poll={}),
        message(HUMAN, "Unanswered", 30),
        message(HUMAN, "Next day", 86_430),
    )
    first, pause, second, jump, _ = steps_of(cli, export(chat, "utf-8-sig"))
    assert (first.turn.say, first.turn.expect.reply) == ("/start now", "Hello.\n\nAsk away.")
    assert (pause.wait, jump.clock.seconds, second.turn.expect.reply) == (30_000_000, 86_400, None)


def test_awkward_texts_survive_import_and_replay(cli, export, target):
    path = export(bot_chat(*(message(who, text) for text in AWKWARD for who in (HUMAN, BOT))))
    turns = [step.turn for step in steps_of(cli, path)]
    assert [turn.say for turn in turns] == [turn.expect.reply for turn in turns] == AWKWARD
    result = cli("replay", path, "--target", target)
    assert result.exit_code == 0, result.output


def test_an_unclear_bot_or_chat_is_asked_for(cli, export):
    unclear = bot_chat(message(HUMAN, "Hi"), message(BOT, "Hello"), chat_id=5)
    path = export({"chats": {"list": [unclear, bot_chat()]}})
    assert "--chat ID:\n  5  Desk, 2 messages" in cli("import", path).output
    assert f"--bot ID:\n  {HUMAN}" in cli("import", path, "--chat", 5).output
    assert steps_of(cli, path, "--chat", 5, "--bot", BOT)[0].turn.expect.reply == "Hello"


def test_media_and_edits_are_sent_and_answers_to_them_stay_visible(cli, export, target):
    path = export(
        bot_chat(
            message(BOT, "Good morning."),
            message(HUMAN, "", media_type="voice_message", file="a.ogg"),
            message(BOT, "I heard you."),
            message(HUMAN, "Which plant?", photo="a.jpg", edited="2026-05-04T10:01:00"),
            message(BOT, "A fern."),
            message(HUMAN, "", location_information={}),
            message(BOT, "Nice place."),
        )
    )
    greeting, voice, photo, edit, location = steps_of(cli, path)
    assert (voice.turn.transcript, voice.turn.expect.reply) == ("(spoken words)", "I heard you.")
    assert (photo.turn.media, photo.turn.expect.reply) == ("photo", "A fern.")
    assert (edit.turn.say, edit.turn.edited, edit.turn.has("expect")) == (
        "Which plant?",
        True,
        False,
    )
    kept = [step.name.partition(": ")[2] for step in (greeting, location)]
    assert kept == ["Good morning.", "Nice place."]
    result = cli("replay", path, "--target", target)
    assert result.exit_code == 0, result.output


def test_a_group_keeps_its_senders(cli, export, target):
    said = [message(HUMAN, "Oats?"), message(BOT, "None."), message("user4100000008", "Pity")]
    path = export({**bot_chat(*said), "type": "private_supergroup"})
    assert "--bot ID" in cli("import", path).stderr
    turns = turns_of(cli, path, "--bot", "Desk")
    assert [(turn.sender, turn.group, turn.expect.reply) for turn in turns] == [
        ("owner", "group-1", "None."),
        ("person-2", "group-1", None),
    ]
    assert cli("replay", path, "--bot", "Desk", "--target", target).exit_code == 0


@pytest.mark.parametrize(
    "messages", [[], [message(BOT, "Anyone?")], [message(HUMAN, "", photo="a")]]
)
def test_a_chat_without_a_persons_text_still_runs(cli, export, messages):
    result = cli("replay", export(bot_chat(*messages)))
    assert result.exit_code == 0, result.output


def test_since_and_until_take_whole_days_of_the_exporters_clock(cli, export):
    path = export(
        bot_chat(
            message(HUMAN, "before", date="2026-05-03T23:59:59"),
            message(BOT, "not wanted", date="2026-05-04T00:00:01"),
            message(HUMAN, "late", date="2026-05-04T23:59:59"),
            message(BOT, "past midnight", date="2026-05-05T00:00:02"),
            message(HUMAN, "after", date="2026-05-05T00:00:03"),
        )
    )
    (turn,) = turns_of(cli, path, "--since", "2026-05-04", "--until", "2026-05-04")
    assert (turn.say, turn.expect.reply) == ("late", "past midnight")
    assert "from 2026-05-03 to 2026-05-05" in cli("import", path, "--since", "2026-06-01").output
    assert "is not a date" in cli("import", path, "--since", "04/05/2026").output


def test_state_is_found_from_where_the_scenario_lies(cli, export, scenario, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    seeding = scenario("{device: {memories: [{content: Teal, permanent: true}]}, steps: []}")
    assert cli("run", seeding, "--keep-state", "kept").exit_code == 0
    state = next(tmp_path.glob("kept/**/*.bin")).parent.relative_to(tmp_path)
    path = export(
        bot_chat(message(HUMAN, "Kettle?"), message("user4100000008", "Hm"), message(BOT, "Teal."))
    )
    assert cli("import", path, "--state", state, "-o", "out/chat.yaml").exit_code == 0
    with (tmp_path / "out/chat.yaml").open("a") as file:
        file.write("  - http: {get: /api/mem/stats, expect: {json: {vectors: 1}}}\n")
    for command in (("run", "out/chat.yaml"), ("replay", path, "--state", state)):
        result = cli(*command)
        assert result.exit_code == 0, result.output


def test_a_scenario_too_large_to_run_is_written_with_a_warning(cli, export, monkeypatch):
    monkeypatch.setattr(yaml_source, "FILE_BYTES_MAX", 2000)
    path = export(bot_chat(message(HUMAN, "a " * 1500)))
    written, replayed = cli("import", path), cli("replay", path)
    assert (written.exit_code, replayed.exit_code) == (0, 2)
    assert "--since" in written.stderr
    assert "--since" in replayed.stderr


@needs_corpus
def test_real_exports_have_their_counts_and_replay(cli, target):
    with (CORPUS / "telegram/index.tsv").open() as index:
        rows = list(csv.DictReader(index, delimiter="\t"))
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
