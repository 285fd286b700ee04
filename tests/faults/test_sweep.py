import re
import shlex
from bisect import bisect_left
from collections import Counter

import pytest

from nimbus_emu.bench.choosing import prepare
from nimbus_emu.bench.holdings import Holdings
from nimbus_emu.hunt.attempt import Point
from nimbus_emu.hunt.sweep import Subject, Trial, plan
from nimbus_emu.targets.options import Choice
from nimbus_model.board.profile import n16r8

SCENARIO = """
device: {options: {atomic_saves: %s}}
steps:
  - mcp: {tool: memory.write, args: {content: The ladder is in the garage}}
  - turn:
      say: Keep this.
      via: serial
      llm: {reply: Kept., memory: Notes, mem_write: [{content: The saw is in the cellar}]}
"""
TARGETS = pytest.mark.parametrize("target", ["model", "native"])


def scenario(folder, atomic="true"):
    path = folder / "two facts.yaml"
    path.write_text(SCENARIO % atomic)
    return path


def tried(result):
    return int(re.search(r"^([0-9]+) of [0-9,]+ points tried", result.stdout, re.MULTILINE)[1])


@TARGETS
@pytest.mark.parametrize("card", ["--card", "--no-card"])
def test_no_power_cut_loses_anything(cli, tmp_path, target, card):
    result = cli("sweep", "power", scenario(tmp_path), "--target", target, card, "--sample", "20")
    assert (result.exit_code, tried(result)) == (0, 20), result.output


@TARGETS
def test_a_save_in_place_is_found_and_its_command_replays_it(cli, tmp_path, target):
    result = cli("sweep", "power", scenario(tmp_path, "false"), "--target", target)
    found = re.search(
        r'fact "The ladder is in the garage" is lost\n(?: .*\n)*? +nimbus-emu (.*)', result.stdout
    )
    assert result.exit_code == 1
    replayed = cli(*shlex.split(found[1]))
    assert (replayed.exit_code, tried(replayed)) == (1, 1)
    assert "is lost" in replayed.stdout


@pytest.mark.parametrize(
    ("kind", "target"), [("network", "model"), ("network", "native"), ("alloc", "native")]
)
def test_a_seeded_sample_is_clean(cli, tmp_path, kind, target):
    result = cli("sweep", kind, scenario(tmp_path), "--target", target, "--sample", "30")
    assert result.exit_code == 0, result.output
    assert tried(result) >= 25


def test_a_failed_allocation_among_the_settings_restarts_the_device(cli, tmp_path):
    result = cli("sweep", "alloc", scenario(tmp_path), "--target=native", "--at=0:main_loop:50")
    assert (result.exit_code, tried(result)) == (0, 1), result.output


def test_a_message_that_a_failed_allocation_keeps_from_the_history_is_not_confirmed(tmp_path):
    subject = Subject(scenario(tmp_path), prepare(Choice(target="native")), 0, has_card=False)
    early = [
        each for each in plan("alloc", range(2, 3), subject) if each.point.counter == "tg_poll"
    ]
    notices = 0
    for trial in early[:60:3]:
        notices += "could not save your message" in subject.attempt(trial.point).log
        assert trial.run().problems == []
    assert notices


def test_a_failed_allocation_of_the_listening_socket_does_not_cost_the_web_server(tmp_path):
    subject = Subject(scenario(tmp_path), prepare(Choice(target="native")), 0)
    boot = [each for each in plan("alloc", range(1), subject) if each.point.counter == "main_loop"]
    socket = f"{n16r8().socket_bytes} bytes"
    verdicts = (trial.run() for trial in reversed(boot))
    assert next(each for each in verdicts if each.victim == socket).problems == []


def test_a_failed_allocation_while_mounting_formats_nothing(tmp_path):
    path = scenario(tmp_path)
    path.write_text(path.read_text() + "  - reboot: power\n")
    subject = Subject(path, prepare(Choice(target="native")), 0, has_card=False)

    def fails_after_the_first_mount(number):
        log = subject.attempt(Point(0, "main_loop", number + 1)).log
        return "formatting" in log.partition("out of memory")[0]

    last = bisect_left(range(2000), True, key=fails_after_the_first_mount)
    assert "littlefs: out of memory" in subject.attempt(Point(3, "main_loop", last)).log
    for point in (Point(3, "main_loop", last), Point(0, "main_loop", last + 3)):
        assert Trial.at(subject, point).run().problems == []


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["alloc"], "needs cpp"),
        (["power", "--steps", "first"], "such as 3-5"),
        (["power", "--steps", "7-9"], "no fault was tried"),
        (["power", "--at", "soon"], "STEP:COUNTER:NUMBER"),
        (["power", "--at", "9:write:1"], "no step 9"),
        (["power", "--at", "1:write:9999"], "no fault was tried"),
    ],
)
def test_a_sweep_that_tries_nothing_does_not_pass(cli, tmp_path, arguments, message):
    result = cli("sweep", *arguments, scenario(tmp_path))
    assert result.exit_code == 2
    assert message in result.output


@pytest.mark.parametrize(
    ("note", "messages", "was_acknowledged", "damage"),
    [
        ("old", "a", False, []),
        ("new", "abc", True, []),
        ("old", "ab", True, ['note is "old", not "new"']),
        ("ne", "a", False, ['note is "ne", not "old" or "new"']),
        ("new", "a", True, ['the history has lost "b"']),
        ("old", "b", False, ['the history has lost "a"']),
    ],
)
def test_what_counts_as_damage(note, messages, was_acknowledged, damage):
    before, after = (
        Holdings({"note": "old"}, Counter("a")),
        Holdings({"note": "new"}, Counter("ab")),
    )
    found = Holdings({"note": note}, Counter(messages)).damage(before, after, was_acknowledged)
    assert list(found) == damage
