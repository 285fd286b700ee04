import re

import pytest

from nimbus_emu.hunt.shrink import shrink
from nimbus_emu.language.yaml_source import Source
from nimbus_emu.nimbus.explore.conversation import conversation
from nimbus_emu.nimbus.explore.explorer import Explorer
from nimbus_emu.nimbus.explore.invariants import WITNESS, with_invariants
from nimbus_emu.nimbus.explore.requests import ROUTES
from nimbus_emu.nimbus.stand_ins import OPENAI_KEY
from nimbus_model.sources import firmware_data
from tests.support import ROOT, changed_firmware


def test_a_seeded_sample_is_clean(cli, tmp_path):
    result = cli("explore", "-c", 24, "--seed", 7, "-n", 2, "-o", tmp_path)
    assert result.exit_code == 0, result.output
    assert "24 conversations of seed 7" in result.output
    assert list(tmp_path.iterdir()) == []


def test_conversations_depend_on_the_seed_alone():
    assert conversation(1, 5) == conversation(1, 5) != conversation(2, 5)


def test_every_route_and_tool_is_generated():
    sources = "".join(path.read_text() for path in (ROOT / "idf_component/core/web").glob("*.cpp"))
    routes = re.findall(r'"(GET|POST|PUT)",\s*"(/[^"]+)"', sources)
    assert routes
    assert {f"{method.lower()} {path}" for method, path in routes} - ROUTES.keys() == set()
    steps = [step for number in range(200) for step in conversation(0, number)["steps"]]
    tools = {step["mcp"]["tool"] for step in steps if "mcp" in step}
    assert {tool["name"] for tool in firmware_data("tools.json")} <= tools


def test_shrinking_keeps_only_what_the_fault_needs():
    large = {
        "device": {"sd": False, "memories": 3},
        "steps": [{"wait": "1s"}, {"turn": {"say": "a" * 47 + "!", "via": "web"}}, {"wait": "2s"}],
    }
    small = shrink(large, lambda variant: "!" in str(variant) and "sd" in variant["device"])
    assert small == {"device": {"sd": False}, "steps": [{"turn": {"say": "a" * 11 + "!"}}]}


def test_a_planted_bug_is_found_shrunk_and_reproduced(cli, tmp_path):
    # Text is now cut in the middle of a character.
    between_characters = "while (bytes > 0 && is_continuation(text[bytes])) --bytes;"
    firmware = changed_firmware(tmp_path, "core/util/text.cpp", between_characters, "")
    result = cli("explore", "-c", 20, "--firmware", firmware, "-o", tmp_path / "found")
    assert result.exit_code == 1, result.output
    path = min((tmp_path / "found").iterdir(), key=lambda path: path.stat().st_size)
    assert f"reproduce: nimbus-emu diff {path} --firmware {firmware}" in result.output
    assert len(Source.read(path).data["steps"]) <= 4
    assert cli("diff", path, "--firmware", firmware).exit_code == 1
    assert cli("diff", path).exit_code == 0


@pytest.mark.parametrize("steps", [[WITNESS], [{"card": "remove"}, WITNESS]])
def test_a_lost_fact_breaks_an_invariant(backends, steps):
    explorer = Explorer(backends["model"], backends["native"], 0)
    assert explorer.judge(with_invariants({"steps": steps})) is None
    forgetful = {"options": {"make_parent_dirs": False}}
    finding = explorer.judge(with_invariants({"device": forgetful, "steps": steps}))
    assert finding.kind == "invariant"


def test_a_leaked_key_breaks_an_invariant(backends):
    explorer = Explorer(backends["model"], backends["native"], 0)
    echoed = {"turn": {"say": OPENAI_KEY}}
    assert explorer.judge(with_invariants({"steps": [echoed]})).kind == "invariant"
