"""An imported chat passes on sound firmware, and fails once a real mistake is made in it."""

import pytest

from tests.replay.exports import BOT, HUMAN, bot_chat, message
from tests.support import changed_firmware

TURN = "  const Reply reply = respond(message);"
CUT = "if (starts_character && ++characters > kMessageCharacters)"
SHORT = [message(who, f"Line {number}") for number in range(12) for who in (HUMAN, BOT)]
LONG = [message(HUMAN, "Forecast?"), message(BOT, "a" + "雨" * 1000 + "🌧" * 500)]
MISTAKES = {
    "internal leak": ("agent", TURN, TURN + "port::allocate(port::Memory::Internal, 24);"),
    "PSRAM leak": ("agent", TURN, TURN + "port::allocate(port::Memory::Psram, 2000);"),
    "cut by bytes": (
        "telegram",
        CUT,
        "if (characters += starts_character; at == kMessageCharacters)",
    ),
}


@pytest.mark.parametrize(
    ("mistake", "messages", "finding"),
    [
        ("internal leak", SHORT, "the internal heap lost"),
        ("PSRAM leak", SHORT, "the psram heap lost"),
        ("cut by bytes", LONG, "reply is not as expected"),
    ],
)
def test_replay_finds_the_mistake(cli, export, tmp_path, mistake, messages, finding):
    path, (module, old, new) = export(bot_chat(*messages)), MISTAKES[mistake]
    firmware = changed_firmware(tmp_path, f"core/agent/{module}.cpp", old, new)
    faulty, sound = (
        cli("replay", path, "--firmware", firmware),
        cli("replay", path, "--target", "native"),
    )
    assert (faulty.exit_code, sound.exit_code) == (1, 0), faulty.output + sound.output
    assert finding in faulty.output


def test_what_sound_firmware_keeps_is_no_leak(cli, export, target):
    """The first turn asks no provider, and the last is as large as one can be."""
    chat = bot_chat(
        message(HUMAN, "", media_type="sticker"),
        *(message(who, "word " * 50, 40 * number) for number in range(11) for who in (HUMAN, BOT)),
        message(HUMAN, "🙂" * 4096, 500),
        *[message(BOT, "🌧" * 4096, 500)] * 12,
    )
    result = cli("replay", export(chat), "--target", target)
    assert result.exit_code == 0, result.output
