import os
import re
import runpy
import shlex
import shutil
import subprocess
import textwrap

import click
import pytest

from nimbus_emu.cli.main import main
from nimbus_emu.language.discovery import SHIPPED
from nimbus_emu.nimbus.firmware import MASKED_KEYS
from tests.support import COMMAND, ROOT, changed_firmware

DOCS = [ROOT / "README.md", *sorted((ROOT / "docs").rglob("*.md"))]
EXAMPLES = [
    pytest.param(example, id=f"{page.name}-{index}")
    for page in DOCS
    for index, example in enumerate(
        re.findall(r"```yaml\n(name:.*?)```", page.read_text(), re.DOTALL)
    )
]


def blocks(page, language):
    found = re.findall(rf"```{language}\n(.*?) *```", (ROOT / page).read_text(), re.DOTALL)
    return [textwrap.dedent(block) for block in found]


def commands(page):
    lines = "".join(blocks(page, "sh")).replace("\\\n", " ").splitlines()
    return [shlex.split(line, comments=True)[1:] for line in lines if line.startswith("nimbus-emu")]


def test_docs_list_the_whole_mask():
    page = (ROOT / "docs/reference/diff.md").read_text()
    assert [key for key in MASKED_KEYS if f"`{key}`" not in page] == []


@pytest.mark.parametrize("example", EXAMPLES)
def test_examples_in_the_docs_pass(cli, scenario, target, example):
    result = cli("run", scenario(example), "--target", target)
    assert result.exit_code == 0, result.output


def links_of(page):
    targets = re.findall(r"(?<!&)\]\(([^):]+)\)", page.read_text())
    return [each.partition("#")[::2] for each in targets]


def anchors_of(page):
    headings = re.findall(r"(?m)^#+ (.*)", page.read_text())
    return {re.sub(r"[^\w -]", "", each).lower().replace(" ", "-") for each in headings}


def test_every_link_leads_to_its_file_and_heading():
    broken = [
        f"{page.name}: {path}#{anchor}"
        for page in DOCS
        for path, anchor in links_of(page)
        if not (target := page.parent / (path or page.name)).exists()
        or (anchor and anchor not in anchors_of(target))
    ]
    assert broken == []


def test_the_readme_leads_to_every_page():
    assert set(DOCS[1:]) - {ROOT / path for path, _ in links_of(DOCS[0])} == set()


def test_the_world_page_lists_each_of_its_scenarios():
    page = ROOT / "docs/firmware/world.md"
    listed = {(page.parent / path).resolve() for path, _ in links_of(page)}
    assert {path.resolve() for path in (SHIPPED / "world").iterdir()} - listed == set()


def test_the_generated_references_are_up_to_date():
    pages = runpy.run_path(ROOT / "scripts/reference.py")["pages"]()
    stale = [path.name for path, text in pages.items() if path.read_text() != text]
    assert stale == [], "run scripts/reference.py"


def test_the_contract_guide_catches_a_changed_snapshot(cli, scenario, tmp_path):
    path = scenario(blocks("docs/guarding-turns.md", "yaml")[0])
    assert cli("run", path, "--update-snapshots").exit_code == 0
    stored = tmp_path / "snapshots/request.json"
    stored.write_text(stored.read_text().replace("Be brief, warm and exact", "Be brief"))
    assert cli("run", path).exit_code == 1


def test_the_replay_guide_shows_what_import_writes(cli):
    imported = cli("import", ROOT / "examples/chat/result.json").stdout
    assert imported.endswith(blocks("docs/replay.md", "yaml")[0])


def test_every_table_row_has_as_many_cells_as_its_heading():
    for page in DOCS:
        for table in re.findall(r"(?m)(?:^\|.*\n)+", page.read_text()):
            cells = {len(re.findall(r"(?<!\\)\|", row)) for row in table.splitlines()}
            assert len(cells) == 1, f"{page.name}: {table[:80]}"


def test_the_readmes_scenario_fails_when_nothing_is_remembered(cli, scenario):
    forgetful = re.sub(r", mem_write: .*\]", "", blocks("README.md", "yaml")[0])
    assert cli("run", scenario(forgetful)).exit_code == 1


def test_every_command_in_the_docs_has_those_options():
    shown = [words for page in DOCS for words in commands(page)]
    assert len(shown) > 20
    for words in shown:
        command = main
        while isinstance(command, click.Group):
            command = command.commands[words.pop(0)]
        command.make_context(command.name, words)


def test_the_readmes_scenario_passes_its_commands(cli, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "key.yaml").write_text(blocks("README.md", "yaml")[0])
    on_the_file = [words for words in commands("README.md") if "key.yaml" in words]
    assert on_the_file
    for words in on_the_file:
        result = cli(*words)
        assert result.exit_code == 0, result.output


def test_the_pytest_example_passes(pytester):
    pytester.makepyfile(*blocks("docs/reference/scenarios.md", "python"))
    pytester.runpytest_subprocess("-p", "no:pytest_embedded").assert_outcomes(passed=1)


def test_the_added_behaviour_works_on_both_targets(cli, scenario, tmp_path):
    page = "docs/firmware/adding-a-behaviour.md"
    [steps], [cpp], [python] = (blocks(page, language) for language in ("yaml", "cpp", "py"))
    path, anchor = scenario(steps), 'router.read("GET", "/api/lastturn"'
    assert cli("run", path).exit_code == 1
    firmware = changed_firmware(tmp_path, "core/web/device_routes.cpp", anchor, cpp + anchor)
    model = shutil.copytree(ROOT / "model", tmp_path / "model")
    (tmp_path / "idf_component").symlink_to(firmware)
    routes = model / "nimbus_model/firmware/web/device_routes.py"
    routes.write_text(routes.read_text().replace(anchor, f"{python}    {anchor}"))
    command = [*COMMAND, "diff", path, "--firmware", firmware]
    subprocess.run(command, env={**os.environ, "PYTHONPATH": str(model)}, check=True)


def test_the_plug_in_example_works(cli, scenario):
    plugin = scenario(*blocks("docs/extending/plugins.md", "python"), "mine.py")
    path = scenario("steps: [ping: 3, fault: {service: clock, status: 500}]")
    result = cli("run", path, "--plugin", plugin)
    assert result.exit_code == 0, result.output
    assert "no request to clock" in result.output
    by_host = scenario(
        "services: {time.example: []}\nsteps: [fault: {service: time.example, status: 500}]"
    )
    assert "no request to clock" in cli("run", by_host, "--plugin", plugin).output
