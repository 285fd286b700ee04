import json
import shutil

import pytest

from nimbus_emu.bench.changes import changes_between
from nimbus_emu.language.discovery import SHIPPED
from nimbus_model.sources import FIRMWARE_DIR
from tests.replay.exports import BOT, HUMAN, bot_chat, message


def chat_of(turns):
    said = (
        message(who, f"Line {number} of {who}") for number in range(turns) for who in (HUMAN, BOT)
    )
    return bot_chat(*said)


def changed(folder, *edits):
    copy = shutil.copytree(FIRMWARE_DIR, folder / "firmware")
    for file, old, new in edits:
        assert old in (copy / file).read_text()
        (copy / file).write_text((copy / file).read_text().replace(old, new))
    return copy


# One build has them all, and a boot's first message chooses. `verify: effects` starts with a T.
BEGIN = "  std::string label = "
MISTAKES = [
    ("void Agent::run(", "static char mistake = 0;\n\nvoid Agent::run("),
    (BEGIN, f"  if (!mistake) mistake = message.text[0];\n{BEGIN}"),
    (
        "  return prompt;\n",
        "  if (mistake == 'P') prompt.text = Buffer(\"x\");\n  return prompt;\n",
    ),
    (
        "  return world_.history.append(entry)",
        "  return mistake == 'H' || world_.history.append(entry)",
    ),
    (
        "  Prompt prompt = comp",
        "  if (mistake == 'C') inputs.conversation.clear();\n  Prompt prompt = comp",
    ),
    (
        "effects = apply_turn(",
        "effects = mistake == 'T' ? Effects() : apply_turn(",
    ),
]


@pytest.fixture
def mistaken(tmp_path):
    return changed(tmp_path, *(("core/agent/agent.cpp", *each) for each in MISTAKES))


@pytest.mark.parametrize(
    ("texts", "finding"),
    [
        (["Prompt"], "was not shown the firmware's rules"),
        (["History"], "the history lacks 2 of the chat's 2 messages"),
        (["Conversation", "Conversation"], "was not shown the conversation so far"),
        (["Turn effects"], "`mem_write` is not there"),
    ],
)
def test_a_plain_replay_fails_a_firmware_that_does_not_work(cli, export, mistaken, texts, finding):
    path = export(bot_chat(*(message(who, text) for text in texts for who in (HUMAN, BOT))))
    result = cli("replay", path, "--firmware", mistaken)
    assert (result.exit_code, finding in result.output) == (1, True), result.output


def test_a_replay_of_unanswered_messages_allows_for_their_summaries(cli, export):
    notes = (message(HUMAN, f"Note {n}: {'some plain words ' * 12}") for n in range(40))
    result = cli("replay", export(bot_chat(message(HUMAN, "Hi"), message(BOT, "Hello"), *notes)))
    assert result.exit_code == 0, result.output


def test_text_that_varies_with_the_turn_is_one_change(cli, export, mistaken):
    path = export(bot_chat(*(message(who, f"Chat {n}") for n in range(9) for who in (HUMAN, BOT))))
    result = cli("replay", path, "--firmware", mistaken, "--against", FIRMWARE_DIR)
    assert result.output.count("Removed from the prompt") == 1, result.output
    assert "Seen in 8 steps, with varying text" in result.output


def test_a_changed_line_and_a_renamed_field_are_each_shown_once(cli, export, tmp_path):
    firmware = changed(
        tmp_path,
        ("data/prompt.txt", "Be brief, warm", "Be <b>brief</b>, warm"),
        ("data/turn_schema.json", '"reply"', '"answer"'),
        ("core/agent/turn.cpp", '["reply"]', '["answer"]'),
        ("core/agent/turn.cpp", '{"reply", ', '{"answer", '),
    )
    page, data = tmp_path / "review.html", tmp_path / "review.json"
    options = ("--firmware", firmware, "--against", FIRMWARE_DIR, "--html", page, "--json", data)
    result = cli("replay", export(chat_of(200)), *options)
    assert result.exit_code == 1
    found = json.loads(data.read_text())["changes"]
    assert [(each["kind"], each["steps"]) for each in found] == [
        ("changed", 201),
        ("renamed", 201),
    ], result.output
    assert "fails on both" not in result.output
    assert result.output.count("+ Be <b>brief</b>, warm") == 1
    assert "`reply` is renamed to `answer` in the turn schema" in result.output
    assert "+ Be &lt;b&gt;brief" in page.read_text()


def test_the_same_firmware_has_no_change_but_a_failing_scenario_is_no_pass(cli, scenario):
    same = cli("diff", SHIPPED / "memory", "--against", FIRMWARE_DIR)
    assert (same.exit_code, "No change in" in same.output) == (0, True), same.output
    wrong = scenario("steps: [turn: {say: Hi, expect: {reply: Bye}}]")
    both = cli("diff", wrong, "--against", FIRMWARE_DIR)
    assert (both.exit_code, "step 1 fails on both" in both.output) == (1, True), both.output


def test_snapshots_pin_each_prompt(cli, export, tmp_path):
    path = tmp_path / "chat.yaml"
    assert cli("import", export(chat_of(2)), "-o", path, "--snapshots").exit_code == 0
    assert cli("run", path, "--target", "native").exit_code == 0
    second = tmp_path / "chat-prompts/0002.txt"
    second.write_text(second.read_text().replace("user: Line 0", "user: Line 9"))
    assert "-user: Line 9" in cli("run", path).output


@pytest.mark.parametrize(
    ("old", "new", "kinds"),
    [
        ({"a": 1, "b": 2}, {"b": 2, "c": 1}, ["renamed"]),
        ({"a": 1, "b": 2}, {"c": 5, "b": 2}, ["renamed", "changed"]),
        ({"a": 1, "b": 2}, {"b": 2, "c": 5}, ["removed", "added"]),
        ([1, 2, 3], [0, 1, 2, 3], ["added"]),
        ({"a": 1}, {"a": True}, ["changed"]),
    ],
)
def test_what_counts_as_one_change(old, new, kinds):
    assert [each.kind for each in changes_between(old, new)] == kinds
