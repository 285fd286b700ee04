"""Losses that a sweep must find, and sound behaviour that it must leave alone."""

import json

import pytest

from nimbus_emu.language.discovery import SHIPPED
from tests.support import changed_firmware

NEVER_STORED = """
    device: {options: {make_parent_dirs: false}}
    steps:
      - mcp: {tool: memory.write, args: {content: The spare key is under the blue pot}}
"""
REPLACES_A_FILE = """
    device: {files: {work/my-job.md: first draft}}
    steps:
      - mcp: {tool: artifact.save, args: {project: work, name: my-job.md, text: other draft}}
"""
PUT = "  card_.remove(draft);\n  if (!settle(name)"


def test_a_fact_that_is_lost_with_no_fault_at_all_fails(cli, scenario, target):
    result = cli("sweep", "power", scenario(NEVER_STORED), "--target", target, "-n1")
    assert result.exit_code == 1
    assert 'with no fault, fact "The spare key is under the blue pot" is lost' in result.output


@pytest.mark.parametrize(
    ("file", "old", "new", "message"),
    [
        ("shelf", PUT, f"  card_.remove(path_of(name));\n{PUT}", "my-job.md is lost"),
        (
            "files",
            "put(name.name, content,",
            "put(name.name, content.substr(1),",
            "does not hold it",
        ),
    ],
)
def test_a_careless_file_store_fails(cli, scenario, tmp_path, file, old, new, message):
    firmware = changed_firmware(tmp_path, f"core/store/{file}.cpp", old, new)
    result = cli("sweep", "power", scenario(REPLACES_A_FILE), "--firmware", firmware, "--steps=1")
    assert (result.exit_code, message in result.output) == (1, True), result.output


def test_a_storage_error_in_a_rewrite_finds_a_journal_that_forgets_its_draft(
    cli, scenario, tmp_path
):
    restores = "has_draft ? volume_->rename(draft_path(), path_) : volume_->append(path_, kHeader)"
    firmware = changed_firmware(
        tmp_path, "core/store/journal.cpp", restores, "volume_->append(path_, kHeader)"
    )
    path = scenario("device: {memories: [The kettle is teal]}\nsteps: [clock: +1d]")
    result = cli("sweep", "storage", path, "--firmware", firmware, "--steps=1")
    assert result.exit_code == 1
    assert 'fact "The kettle is teal" is lost' in result.output
    assert "after a fault in nimbus::Journal::rewrite" in result.output


@pytest.mark.parametrize(
    ("path", "step"),
    [
        ("agents/untrusted-result.yaml", "3:card.once:12"),
        ("persistence/without-a-card.yaml", "4:flash.stays:4"),
        ("skills/approval.yaml", "13"),
        ("skills/rails.yaml", "12"),
        ("world/card-full.yaml", "3"),
        ("world/upkeep-is-scheduled.yaml", "0:card.stays:1"),
    ],
)
def test_a_storage_error_is_not_taken_for_a_missing_file(cli, target, path, step):
    where = "--at" if ":" in step else "--steps"
    result = cli(
        "sweep", "storage", SHIPPED / path, where, step, "--target", target, "-n1", "--sample=25"
    )
    assert result.exit_code == 0, result.output


def test_a_breaker_that_opens_is_no_failure(cli, scenario):
    path = scenario(
        "device: {settings: {cortexOn: true, cortexBreaker: 1}}\nsteps: [turn: {say: a}]"
    )
    result = cli("sweep", "network", path, "--steps=1", "-n1")
    assert result.exit_code == 0, result.output


@pytest.mark.parametrize(
    "steps",
    [
        "[mcp: {tool: memory.write, args: {content: Faint, importance: 0}}]",
        "[wait: 10m, mcp: {tool: memory.write, args: {content: Brief, ttl: session}}, wait: 725m]",
    ],
)
def test_a_fact_that_is_due_may_be_archived_at_the_next_start(cli, scenario, steps):
    result = cli("sweep", "power", scenario(f"steps: {steps}"), "-n1")
    assert result.exit_code == 0, result.output


@pytest.mark.parametrize(
    ("name", "point"), [("anthropic-blocks", "1:write:4"), ("custom-rounds", "2:write:3")]
)
def test_the_extra_turn_leaves_the_counted_answers_of_a_scenario_alone(cli, name, point):
    result = cli("sweep", "power", SHIPPED / f"providers/{name}.yaml", "--at", point, "-n1")
    assert result.exit_code == 0, result.output


@pytest.mark.parametrize("mishap", ["answer_lost", "cut_short"])
def test_a_counted_answer_that_the_sweep_loses_is_given_to_the_retry(cli, mishap):
    path, point = SHIPPED / "providers/custom-rounds.yaml", f"5:llm.home.example.{mishap}:1"
    result = cli("sweep", "network", path, "--at", point, "-n1")
    assert result.exit_code == 0, result.output


def test_a_store_that_nothing_reads_is_named(cli, scenario):
    path = scenario("""
        device: {allow: [ann]}
        steps: [turn: {say: Hi, from: ann, llm: {reply: Hello, memory: She likes plums}}]
    """)
    sweep = ("sweep", "power", path, "--sample=1", "-n1")
    result = cli(*sweep)
    assert result.exit_code == 0, result.output
    assert "changes flash:/data/notes/chat" in result.output
    assert cli(*sweep, "--strict").exit_code == 1


def points(cli, tmp_path, *arguments):
    result = cli("sweep", "power", *arguments, "--json", tmp_path / "points.json", "-n1")
    assert result.exit_code == 0, result.output
    written = json.loads((tmp_path / "points.json").read_text())["points"]
    return [(each["path"], each["point"]) for each in written if "none" not in each["point"]]


def test_each_call_stack_is_tried_first_and_last_across_scenarios(cli, scenario, tmp_path, target):
    text = "steps: [http: {post: /api/orch, form: {sysPrompt: %s}}]"
    files = [scenario(text % name, f"{name}.yaml") for name in "abc"]
    options = ("--steps=1", "--target", target)
    every = points(cli, tmp_path, *files, *options, "--every")
    assert {path for path, _ in every} == {*map(str, files)}
    assert points(cli, tmp_path, *files, *options) == [
        each for each in every if each[0] != str(files[1])
    ]


def test_shards_share_all_points_out(cli, scenario, tmp_path):
    path = scenario(REPLACES_A_FILE)
    shares = [points(cli, tmp_path, path, "--steps=1", f"--shard={each}/2") for each in (1, 2)]
    assert all(shares)
    assert sorted(shares[0] + shares[1]) == sorted(points(cli, tmp_path, path, "--steps=1"))
    assert cli("sweep", "power", path, "--shard=3/2").exit_code == 2
