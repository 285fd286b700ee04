import json
import shutil

import pytest

from nimbus_emu.nimbus.replay import json_stream
from tests.replay.exports import (
    AWKWARD,
    BOT,
    HUMAN,
    bot_chat,
    html_message,
    html_page,
    imported,
    message,
    steps_of,
    turns_of,
    update,
)

TEXTS = [text.strip(" ") for text in AWKWARD]
CHAT = bot_chat(*(message(HUMAN, text) for text in TEXTS))
UPDATES = [update(number, text) for number, text in enumerate(TEXTS)]
FORMS = {
    "chat": json.dumps(CHAT, indent=1, ensure_ascii=False),
    "sorted account": json.dumps({"left_chats": {"list": [CHAT]}}, sort_keys=True),
    "getUpdates": json.dumps({"ok": True, "result": UPDATES}, indent=1),
    "JSON Lines": "\n".join(map(json.dumps, UPDATES)),
    "repeating polls": "\n".join(json.dumps({"ok": True, "result": UPDATES[:n]}) for n in (2, 99)),
    "HTML": html_page(*(html_message("Ada", text) for text in TEXTS)),
}
NEXT_PAGE = '<a class="pagination block_link" href="messages2.html">Next</a>'


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-be"])
@pytest.mark.parametrize("form", FORMS)
def test_texts_survive_every_form_and_encoding_with_crlf(cli, export, form, encoding):
    path = export(FORMS[form].replace("\n", "\r\n"), encoding)
    assert [turn.say for turn in turns_of(cli, path)] == TEXTS


def test_standard_input_is_read(cli):
    listed = json.loads(cli("import", "-", "--list", "--json", stdin=FORMS["chat"]).stdout)
    assert [each["text"] for each in listed["chats"][0]["messages"]] == TEXTS


@pytest.mark.parametrize("indent", [None, 1])
def test_chunks_may_end_anywhere(cli, export, monkeypatch, indent):
    text = json.dumps(
        bot_chat(message(HUMAN, "a@b \\x41 🙂", seen=True, size=1.5e30)), indent=indent
    )
    path = export(text.replace("@", "\\x02"))
    for size in range(2, 40):
        monkeypatch.setattr(json_stream, "_CHUNK", size)
        assert turns_of(cli, path, "--chat", 7_100_000_009)[0].say == "a\x02b \\x41 🙂"


@pytest.mark.parametrize("bare", ["(File not included.)", "stickers/a b.webp", "5368.webp", ""])
def test_desktops_invalid_json_is_repaired(cli, export, bare):
    text = json.dumps(bot_chat(message(HUMAN, "a@b~\ud83d", document_id="?")), indent=1)
    text = text.replace("@", "\\x02").replace("~", "\t").replace('"?"', bare)
    assert turns_of(cli, export(text))[0].say == "a\x02b\t\ufffd"


@pytest.mark.parametrize("form", ["chat", "getUpdates", "HTML"])
def test_a_file_cut_anywhere_exits_2(cli, tmp_path, form):
    whole, path = FORMS[form].strip().encode(), tmp_path / "cut"
    for length in range(200, len(whole), 13):
        path.write_bytes(whole[:length])
        result = cli("import", path)
        assert (result.exit_code, "cut off" in result.output) == (2, True), (length, result.output)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "is empty"),
        ("date,text", "not JSON or HTML"),
        ("<html></html>", "no Telegram chat"),
        ('{"a": 1}', "no chat"),
        ('{"messages": [{"role": "user", "content": "Hi"}]}', "no senders"),
        ('{"messages": [\n{"a": 1}\n{"b": 2}]}', ":3: not valid JSON"),
        ('{"ok": false, "description": "Unauthorized"}', "saved error: Unauthorized"),
        ('{"@type": "updateOption"}', "TDLib"),
        ('{"update_id": 1, "poll": {}}', "none of its updates"),
        pytest.param('{"a": ' + "[" * 100_000, "nested too deeply", id="deep"),
        ("PK\x03\x04 and no more", "zip is cut off"),
    ],
)
def test_what_is_no_export_exits_2(cli, export, text, cause):
    result = cli("import", export(text))
    assert result.exit_code == 2
    assert cause in result.output


def test_updates_keep_edits_captions_groups_and_quoted_answers(cli, export):
    quoted = {"from": {"id": 7, "is_bot": True}, "text": "Which one?"}
    updates = [
        update(1, caption="This", photo=[{}], reply_to_message=quoted, chat=-5),
        update(2, "That", "edited_message", chat=-5),
        update(3, new_chat_title="Oats", chat=-5),
    ]
    photo, edit = steps_of(cli, export(updates))
    assert (photo.turn.say, photo.turn.media, photo.turn.group) == ("This", "photo", "group-1")
    assert photo.name.endswith("Which one?")
    assert (edit.turn.say, edit.turn.edited) == ("That", True)


@pytest.mark.parametrize("way", ["page", "folder", "parent", "zip"])
def test_html_pages_are_read_in_order(cli, export, tmp_path, way):
    forward = '<div class="forwarded body"><div class="from_name">Bo Reed</div></div>'
    voice = '<a class="media clearfix media_voice_message" href="a.ogg"></a>'
    pages = [
        html_page(html_message("Ada", "/start"), html_message("Desk", "Hello"), NEXT_PAGE),
        html_page(html_message("", "again"), html_message("Ada", "", voice)),
        *(html_page(html_message("", f"page {number}", forward)) for number in range(3, 12)),
    ]
    for number, page in enumerate(pages, 1):
        last = export(page, name=f"in/ChatExport_1/messages{number if number > 1 else ''}.html")
    path = {
        "page": last.with_name("messages.html"),
        "folder": last.parent,
        "parent": tmp_path / "in",
        "zip": shutil.make_archive(tmp_path / "export", "zip", tmp_path / "in"),
    }[way]
    start, spoken, *rest = turns_of(cli, path)
    assert (start.expect.reply, spoken.media) == ("Hello\n\nagain", "voice")
    assert [(turn.sender, turn.say) for turn in rest] == [
        ("owner", f"page {n}") for n in range(3, 12)
    ]
    assert imported(cli, path).device.clock == 1_777_888_800


def test_a_missing_page_and_a_second_export_are_named(cli, export, tmp_path):
    first = export(html_page(html_message("Ada", "Hi"), NEXT_PAGE), name="messages.html")
    assert "messages2.html: this page of the chat is missing" in cli("import", first).output
    for day in "12":
        export(bot_chat(message(BOT, "Hi")), name=f"two/ChatExport_{day}/result.json")
    assert "several exports" in cli("import", tmp_path / "two").output
