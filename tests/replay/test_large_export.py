import json
import subprocess
import sys

from tests.replay.exports import BOT, HUMAN, bot_chat, message

# In a process of its own, whose peak is not that of the tests before it.
MEASURED = """
import sys
from pathlib import Path
from nimbus_emu.cli.main import main
main(sys.argv[1:], standalone_mode=False)
print(Path("/proc/self/status").read_text().partition("VmHWM:")[2].split()[0])
"""


def import_measured(folder, count, text="Line"):
    rows = [message((HUMAN, BOT)[number % 2], f"{text} {number}") for number in range(count)]
    export, scenario = folder / "result.json", folder / "chat.yaml"
    export.write_text(json.dumps(bot_chat(*rows)))
    command = [sys.executable, "-c", MEASURED, "import", export, "-o", scenario]
    done = subprocess.run(command, capture_output=True, text=True, check=True)
    assert scenario.read_text().count(" turn:") == count // 2
    return int(done.stdout), done.stderr


def test_texts_of_15_million_characters_take_under_300_mb(tmp_path):
    peak_kb, notes = import_measured(tmp_path, 2, "ab " * 5_000_000)
    assert peak_kb < 300_000
    assert "2 text(s) of more than 100,000 characters" in notes


def test_100_000_messages_take_hardly_more_memory_than_1000(tmp_path):
    small_kb, _ = import_measured(tmp_path, 1000)
    large_kb, progress = import_measured(tmp_path, 100_000)
    assert large_kb - small_kb < 10_000
    assert "Read 50,000 messages" in progress
    assert "Converted 100,000 of 100,000 messages" in progress
