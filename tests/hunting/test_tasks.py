import re
import shlex

import pytest

from nimbus_emu.language.discovery import SHIPPED

LOCK = "  std::lock_guard guard(lock_);\n"
NOTES_RACE = SHIPPED / "http/notes-during-their-save.yaml"


def test_a_blocking_call_on_the_main_loop_is_named_with_what_every_task_did(hunt, planted):
    result = hunt("run", "steps: [serial: {send: BLOCK}]")
    assert result.exit_code == 1
    tasks = result.output.partition("the tasks when the watchdog fired:")[2]
    assert re.search(rf"main_loop sleeps.*\n.*{planted.line('blocks')}", tasks)
    assert re.search(r"tg_poll waits for a socket(.*\n)+.*telegram\.cpp", tasks)
    assert re.search(r"httpd waits for a socket.*\n.*http_server\.cpp", tasks)


def test_a_starved_task_says_who_holds_its_lock(hunt, planted):
    output = hunt("run", "steps: [serial: {send: HOLD}]").output
    waits = rf"main_loop waits for a lock that tg_poll holds:\n.*{planted.line('waits')}"
    assert re.search(waits, output), output
    assert re.search(rf"tg_poll sleeps.*\n.*{planted.line('holds')}", output)


def test_a_second_writer_is_stopped(hunt, planted):
    result = hunt("run", "steps: [serial: {send: WRITE}]")
    assert "main_loop changed a store, which only tg_poll may" in result.output
    assert planted.line("second writer") in result.output


def test_locks_in_both_orders_are_found_and_the_command_replays_it(cli, hunt, planted):
    text = "steps: [serial: {send: ORDER}]"
    assert hunt("run", text).exit_code == 0
    result = hunt("sweep schedule", text, "--steps=1", "-n1")
    assert (result.exit_code, "both orders" in result.output) == (1, True), result.output
    replayed = cli(*shlex.split(re.search(r"nimbus-emu (sweep .*)", result.output)[1]))
    for mark in ("window, then door", "door, then window"):
        assert planted.line(mark) in result.output
        assert planted.line(mark) in replayed.output


def test_a_schedule_finds_a_read_that_a_save_tears(cli, copy):
    assert cli("sweep", "schedule", NOTES_RACE, "--target=native", "--steps=2").exit_code == 0
    copy.change("store/notes.cpp", "  std::lock_guard guard(files_lock());\n", "  files_lock();\n")
    assert cli("run", NOTES_RACE, "--firmware", copy.folder).exit_code == 0
    result = cli("sweep", "schedule", NOTES_RACE, "--firmware", copy.folder, "--steps=2")
    assert (result.exit_code, "json.mem" in result.output) == (1, True), result.output


@pytest.mark.parametrize("file", ["agent/inbox.cpp", "web/web_chat.cpp"])
def test_a_removed_lock_is_a_race_with_both_stacks(cli, copy, file):
    copy.change(file, LOCK, "")
    result = cli(
        "run",
        SHIPPED / "http/during-a-turn.yaml",
        SHIPPED / "console/full-queue.yaml",
        SHIPPED / "turn/three-channels.yaml",
        "--races",
        "--firmware",
        copy.folder,
    )
    assert result.exit_code == 1
    first, _, second = result.output.partition("Previous ")
    for stack in (first, second):
        assert re.search(rf"by task \w+(.*\n)+.*{copy.folder}/core/{file}:[0-9]+", stack), (
            result.output
        )


def test_the_scenarios_in_which_tasks_overlap_have_no_race(cli):
    """The scheduled workflow runs the whole suite."""
    overlapping = [path for path in SHIPPED.glob("[ch]*/*.yaml") if "during:" in path.read_text()]
    result = cli("run", *overlapping, "--races")
    assert (result.exit_code, len(overlapping) > 5) == (0, True), result.output
