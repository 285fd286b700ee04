import json

import pytest

from nimbus_emu.nimbus.replay.privacy import Pseudonyms
from tests.replay.exports import AWKWARD, BOT, HUMAN, bot_chat, message, turns_of

KEY = "sk-proj-" + "aB3x" * 10
ORDINARY = [
    *AWKWARD,
    *("2026-05-04", "04.05.2026 12:30", "05/04/2026 10 o'clock", "2026-05-04T10:00:00+02:00"),
    *("$1,299.99", "1 250 000 €", "12.50", "+15%", "+12345678.90", "3.14159265358979"),
    *("192.168.100.1000", "v1.20.3", "order 1234567890", "100 200 300", "0.000123456789"),
    *("I will mark it", "Canada", "the key is under the mat", "2 @ 5.00", "call at 10 30"),
    *("https://example.org/a/2015/12/04/5/1449210847155432089.jpg", "sk-learn-is-a-library"),
]


@pytest.fixture
def pseudonyms():
    known = Pseudonyms()
    known.learn_person(HUMAN, "Ada Quill", "@quillpen")
    known.learn_person(2, "Will Mark", "No")
    known.learn_person(3, "Вера", "王小明")
    return known


@pytest.mark.parametrize("text", ORDINARY)
def test_ordinary_texts_stay(pseudonyms, text):
    assert pseudonyms.scrub(text) == text


@pytest.mark.parametrize(
    ("text", "scrubbed"),
    [
        ("Ada Quill, ada and QUILL's", "person-1, person-1 and person-1's"),
        ("Will will come; вера тоже", "person-1 will come; person-2 тоже"),
        ("请告诉王小明吧", "请告诉person-1吧"),
        ("@quillpen is quillpen, t.me/other_one", "@user_1 is user_1, t.me/user_2"),
        ("/start@desk_bot", "/start@user_1"),
        ("I am 4100000007, chat_id=-1005550001234", "I am 9000000001, chat_id=-9000000002"),
        ("ada.q@mail.org, Ada.Q@mail.org.", "mail-1@example.invalid, mail-1@example.invalid."),
        ("+1 415 555 2671, (415) 555-2671, 4155552671", ", ".join(["+999 0000001"] * 3)),
        ("07700 900123 or 06 12 34 56 78", "+999 0000001 or +999 0000002"),
        ("call me on 555-2671, 8 (912) 345-67-89", "call me on +999 0000001, +999 0000002"),
        (f"use {KEY}.", "use redacted-key-1."),
        ("/bot123456789:" + "Ab-9_" * 7 + "/getMe", "/botredacted-key-1/getMe"),
        ("password: hunter22, so hunter22", "password: redacted-key-1, so redacted-key-1"),
        ("t.me/+7aB-cD_eF0123xyz", "t.me/+redacted-key-1"),
        ("https://t.me/joinchat/Ab-cD", "https://t.me/joinchat/redacted-key-1"),
        ("mqtt://me:pa55@host", "mqtt://me:redacted-key-1@host"),
    ],
)
def test_private_things_are_replaced_consistently(pseudonyms, text, scrubbed):
    assert [pseudonyms.scrub(text), pseudonyms.scrub(text)] == [scrubbed, scrubbed]


def test_a_learnt_secret_goes_whatever_its_shape(pseudonyms):
    pseudonyms.learn_secret("open!")
    assert pseudonyms.scrub("reopen!") == "reredacted-key-1"


def test_an_import_leaks_nothing_unless_asked_to(cli, export):
    text = f"Ada here (quillpen, 4155552671). Tell Bo Reed at bo@mail.org: {KEY}"
    contacts = [{"first_name": "Bo", "last_name": "Reed"}, {"first_name": "Unmentioned"}]
    owner = {"user_id": 4_100_000_007, "username": "@quillpen", "phone_number": "+1 415 555 2671"}
    chat = bot_chat(
        message(HUMAN, text), message(BOT, text), message(HUMAN, ""), message(BOT, text)
    )
    path = export(
        {"personal_information": owner, "contacts": {"list": contacts}, "chats": {"list": [chat]}}
    )
    secrets = ["4155552671", "bo@mail.org", KEY, "Unmentioned"]
    names = ["Ada", "quillpen", "Bo Reed"]
    private, named = cli("import", path).stdout, cli("import", path, "--keep-names").stdout
    assert [each for each in [*secrets, *names, "4100000007", "Desk"] if each in private] == []
    assert [each for each in secrets + names if each in named] == names
    assert turns_of(cli, path, "--verbatim")[0].say == text
    listed = cli("import", path, "--list", "--json").stdout
    assert json.loads(listed)["chats"][0]["messages"][0]["text"] == text
    assert "Unmentioned" not in listed
    assert cli("replay", path).exit_code == 0
