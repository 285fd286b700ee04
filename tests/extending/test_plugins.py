import json
from pathlib import Path

import pytest

from nimbus_emu.bench.verb import Verb
from nimbus_emu.plugins import Project
from nimbus_emu.targets.base import Target

PLUGIN = Path(__file__).with_name("toy_plugin.py")
PROFILE = "ready: 'bell> '\nheap: {send: free, line: 'free (?P<heap>[0-9]+)'}"
VERB = "from nimbus_emu import Verb\nclass A(Verb):\n"
RINGS = """
    probes: [serial: {send: count}]
    steps:
      - ring: 2
        expect: {requests: [{host: hub.example}, {path: /ring}], lines: {min: 2}}
      - ring: 1
"""


@pytest.fixture
def on_the_doorbell(cli, scenario):
    def run(*command, image="sound.bin"):
        profile = scenario(PROFILE, "profile.yaml")
        chosen = ("--target=doorbell", "--image", image, "--profile", profile)
        return cli(*command, "--plugin", PLUGIN, *chosen)

    return run


def test_one_file_adds_a_verb_a_check_a_service_and_a_target(on_the_doorbell, scenario, tmp_path):
    report = tmp_path / "report.html"
    result = on_the_doorbell(
        "run", scenario(RINGS), scenario(RINGS, "b.yaml"), "-n2", "--html", report
    )
    assert "2 passed" in result.output, result.output
    assert "a doorbell" in report.read_text()


@pytest.mark.parametrize(
    ("limits", "complaint"),
    [
        ("{heap_floor: 8700}", None),
        ("{heap_floor: 8701}", "the free heap fell below"),
        ("{heap_growth: {internal: 100}}", None),
        ("{heap_growth: {internal: 99}}", "lost more than"),
        ("{largest_block: 1}", "cannot be checked"),
    ],
)
def test_limits_come_from_the_profiles_heap_line(on_the_doorbell, scenario, limits, complaint):
    result = on_the_doorbell("run", scenario(f"    limits: {limits}{RINGS}"))
    assert result.exit_code == bool(complaint), result.output
    assert (complaint or "1 passed") in result.output


@pytest.mark.parametrize(("expect", "exit_code"), [("{contains: count}", 1), ("rings 0", 0)])
def test_a_consoles_echo_is_no_answer(on_the_doorbell, scenario, expect, exit_code):
    path = scenario(f"steps: [serial: {{send: count, expect: {expect}}}]")
    assert on_the_doorbell("run", path).exit_code == exit_code


def test_the_network_sweep_finds_what_other_firmware_forgets(on_the_doorbell, scenario):
    sweep = ("sweep", "network", scenario(RINGS), "--steps=2", "-n1")
    assert "11 of 11 points tried, 0 not reached, 0 failed" in on_the_doorbell(*sweep).output
    result = on_the_doorbell(*sweep, image="forgetful.bin")
    assert "1 failed" in result.output
    assert "2:hub.server_error:1" in result.output
    assert f"--plugin {PLUGIN}" in result.output


def test_a_probe_that_never_works_stops_the_sweep(cli, scenario):
    path = scenario("probes: [mcp: {tool: no.such}]\nsteps: [turn: {say: Hi}]")
    result = cli("sweep", "network", path, "-n1")
    assert result.exit_code == 1
    assert "a probe fails after the last step" in result.output


def test_the_schema_and_the_doctor_know_it(cli):
    step = json.loads(cli("schema", "--plugin", PLUGIN).output)["$defs"]["Step"]["properties"]
    assert step["ring"]["description"] == "Presses the button so many times."
    assert "Presses the button" not in cli("schema").output
    assert "doorbell usable" in cli("doctor", "--plugin", PLUGIN).output


def test_the_fixture_has_it_and_every_built_in_verb(pytester):
    pytester.makepyfile("""
        import pytest

        @pytest.mark.nimbus(services={"own.example": []})
        def test_verbs(nimbus):
            assert nimbus.ring(1) == ["ERR unknown 'ring'"]
            nimbus.fault(service="provider", status=500, times=2)
            assert nimbus.turn("Hi", expect={"outcome": "provider_failed"}).outcome != "ok"
            nimbus.route({"own.example": "refused"})
            nimbus.card("remove")
            assert nimbus.http(get="/api/state").status == 200
            nimbus.power_cut(at_write=1)
            assert nimbus.turn("Again").reply == "Again"
    """)
    result = pytester.runpytest_subprocess("-pno:pytest_embedded", f"--nimbus-plugin={PLUGIN}")
    result.assert_outcomes(passed=1)


@pytest.mark.parametrize(
    ("source", "cause"),
    [
        ("x = 1", "defines no verb"),
        (f"{VERB} NAME, run = 'a', print", "lacks BODY"),
        (
            f"{VERB} NAME, BODY, run = 'a', int, print\nclass B(A):\n name = 'b'",
            "B has a `name`; write it `NAME`",
        ),
        (f"{VERB} NAME, BODY = 'a', int\n async def run(*_): pass", "would never run"),
        (
            "from nimbus_emu import Service\nclass A(Service):\n NAME, HOST = 'a', 'llm.example'",
            "has a HOST that exists already",
        ),
        ("x = 1\n1 / 0", "bad.py:2: ZeroDivisionError"),
        ("from nimbus_emu import Verb\nclass A(Verb):\n NAME, BODY = 'a', int", "lacks run"),
        (
            "from nimbus_emu import Verb\nclass A(Verb):\n NAME, BODY, run = 'wait', int, print",
            "exists already",
        ),
    ],
)
def test_a_bad_plug_in_is_named(cli, scenario, source, cause):
    result = cli("run", scenario("steps: [wait: 1s]"), "--plugin", scenario(source, "bad.py"))
    assert result.exit_code == 2
    assert cause in result.output


def test_the_manual_has_every_built_in_verb_and_target():
    docs = Path(__file__).parents[2] / "docs" / "reference"
    for kind, page, form in ((Verb, "scenario-keys.md", "### {}\n"), (Target, "targets.md", "`{}")):
        text = (docs / page).read_text()
        assert [name for name in Project().parts(kind) if form.format(name) not in text] == []


@pytest.mark.parametrize(("statement", "exit_code"), [("assert False", 1), ("{}[0]", 2)])
def test_an_exception_in_a_verb_costs_only_its_scenario(cli, scenario, statement, exit_code):
    plugin = scenario(f"{VERB} NAME, BODY = 'a', int\n def run(*_): {statement}", "bad.py")
    paths = scenario("steps: [a: 1]", "a.yaml"), scenario("steps: []")
    result = cli("run", *paths, "--plugin", plugin)
    assert result.exit_code == exit_code
    assert "bad.py:4: " in result.output
    assert "1 passed" in result.output
