"""A scenario that checks nothing, or does nothing, must not pass without a word."""

from pathlib import Path

import pytest

CASES = sorted((Path(__file__).parent / "must-not-pass").iterdir())
FAILING_PROVIDER = "fault: {service: provider, status: 500, times: 2}"


@pytest.mark.parametrize("path", CASES, ids=lambda path: path.stem)
def test_no_case_passes_in_silence(cli, path, target):
    result = cli("run", path, "--target", target)
    assert result.exit_code or "warning: " in result.output, result.output
    assert cli("run", path, "--target", target, "--strict").exit_code


def run(cli, scenario, steps, *more, head=""):
    return cli("run", scenario(f"{head}\nsteps: [{steps}]"), *more)


@pytest.mark.parametrize(
    ("expect", "message"),
    [
        ("reply: {matches: '.*'}", "matches any text"),
        ("reply: {matches: 'a|'}", "matches any text"),
        ("reply: {contains: [a, '']}", "needs something to look for"),
        ("reply: {not_contains: [[a]]}", "this is a list"),
        ("replies: {not_contains: {text: a}}", "this is a mapping"),
        ("request: {not_contains: [{}]}", "needs something to look for"),
        ("request: {input: {contains: {content: {matches: ''}}}}", "matches any text"),
        ("reply: {length: {min: 0}}", "cannot fail"),
        ("calls: {min: 0}", "cannot fail"),
        ("tools: {not_contains: files_delet3}", "has no tool"),
    ],
)
def test_a_check_that_cannot_fail_is_refused(cli, scenario, expect, message):
    result = run(cli, scenario, f"turn: {{say: Hi, expect: {{{expect}}}}}")
    assert (result.exit_code, message in result.output) == (2, True), result.output


@pytest.mark.parametrize(
    ("steps", "message"),
    [
        (FAILING_PROVIDER + ", turn: {say: a, expect: {replies: {not_contains: x}}}", "failed"),
        (FAILING_PROVIDER + ", turn: {say: a, expect: {reply: {length: {min: 1}}}}", "failed"),
        (FAILING_PROVIDER + ", chat: {say: a, expect: {events: {not_contains: x}}}", "no whole"),
        ("turn: {say: a, from: eve, expect: {reply: {not_contains: x}}}", "`ignored`"),
        ("turn: {say: Ripe, via: serial, expect: {log: {contains: Ripe}}}", "has repeated"),
        ("http: {get: /, expect: {json: {not_contains: zyxt}}}", "not JSON"),
        ("http: {get: /api/state, expect: {json: {}}}", "json.equals"),
        ("serial: {send: TURN hi, expect: {not_contains: ORCH REPLY}}", "nothing that contains"),
        ("serial: {send: HANG, expect: {not_contains: NOTHING}}, wait: 9s", "task_wdt"),
        (
            "http: {post: /api/chat, json: {text: a}, expect: {log: {not_contains: turn end}}}",
            "nothing that contains",
        ),
        ('{write-serial: "TURN a\\n", expect: {log: {not_contains: turn end}}}', "nothing that"),
        ("{delay: 1s, expect: {log: {contains: walrus}}}", "log.contains"),
        ("serial: {send: REBOT, expect: {not_contains: x}}", "does not know"),
        ("mcp: {tool: files_list, expect: {error: true}}", "unknown tool"),
    ],
)
def test_a_step_that_hides_a_failure_fails(cli, scenario, steps, message):
    result = run(cli, scenario, steps)
    assert (result.exit_code, message in result.output) == (1, True), result.output


@pytest.mark.parametrize(
    ("steps", "message"),
    [
        ("card: insert", "changes nothing"),
        ("card: remove, card: insert", "never used its card"),
        ("card: fill, serial: {send: PING}", "never used its card"),
        ("route: {openai: up}", "up already"),
        (
            "route: {openai: refused}, route: {openai: up}, turn: {say: a}",
            "ever met",
        ),
        (
            f"{FAILING_PROVIDER}, {FAILING_PROVIDER}, turn: {{say: a, expect: {{outcome: any}}}}",
            "replaces",
        ),
        ("serial: {send: CLOCK x}", "refused this line"),
        ("serial: {}", "neither sends nor expects"),
        ('write-serial: "REBOT\\n", delay: 1s', "did not know"),
        ("turn: {say: a, from: eve}", "`ignored`"),
        ("serial: {send: TURN a, expect: {contains: TURN <-, not_contains: REPLY}}", "at work"),
        ("turn: {say: a, expect: {request: {not_contains: {walrus: 1}}}}", "no key|has the key"),
    ],
)
def test_a_step_that_did_nothing_warns_and_fails_under_strict(
    cli, scenario, target, steps, message
):
    result = run(cli, scenario, steps, "--target", target)
    assert result.exit_code == 0, result.output
    assert message.rpartition("|")[2] in result.output
    assert run(cli, scenario, steps, "--target", target, "--strict").exit_code == 1


@pytest.mark.parametrize(
    "steps",
    [
        FAILING_PROVIDER + ", turn: {say: a, expect: {outcome: any}}",
        "route: {openai: silent}, turn: {say: a, expect: {outcome: provider_failed}}",
        "card: remove, turn: {say: a}, card: insert",
        "serial: {send: REBOT, expect: {contains: ERR unknown}}",
        "mcp: {tool: files.lst, expect: {text: unknown tool}}",
        "turn: {say: Ripe, via: serial, expect: {log: {contains: TURN <- Ripe}}}",
    ],
)
def test_what_is_meant_passes_under_strict(cli, scenario, target, steps):
    result = run(cli, scenario, steps, "--target", target, "--strict")
    assert result.exit_code == 0, result.output


def test_a_check_that_a_plug_ins_verb_forgets_fails(cli, scenario):
    plugin = scenario(
        """
        from nimbus_emu import Expect, ExpectedText, Node, Verb, check

        class PingExpect(Expect):
            answer: ExpectedText = None
            forgotten: ExpectedText = None

        class Ping(Node):
            expect: PingExpect

        class PingVerb(Verb):
            NAME, BODY = "ping", Ping

            def run(self, body, at):
                check("answer", body.expect.answer, self.bench.command("PING", "PONG"), at)
        """,
        "ping.py",
    )
    step = "ping: {expect: {answer: PONG%s}}"
    assert run(cli, scenario, step % "", "--plugin", plugin).exit_code == 0
    result = run(cli, scenario, step % ", forgotten: x", "--plugin", plugin)
    assert (result.exit_code, "never checked its `forgotten`" in result.output) == (1, True)


@pytest.mark.parametrize(
    "steps",
    [
        'write-serial: "TURN hello\\n", delay: 20s',
        "turn: {say: hi, via: serial, delay: 20s, during: [{at: 5s, reboot: power}]}",
    ],
)
def test_the_heap_floor_sees_a_dip_that_no_later_step_reports(cli, scenario, target, steps):
    result = run(cli, scenario, steps, "--target", target, head="limits: {heap_floor: 62 KB}")
    assert (result.exit_code, "fell below heap_floor" in result.output) == (1, True), result.output


def test_a_reset_reports_the_lowest_heap_that_it_clears(cli, scenario, target):
    result = run(
        cli, scenario, "power_cut: {at_write: 1}, turn: {say: a}", "-v", "--target", target
    )
    assert "port: reset with minheap=6" in result.output


def test_a_floor_that_only_just_holds_is_a_warning(cli, scenario):
    head = "limits: {heap_floor: 60 KB}"
    assert "holds by only" in run(cli, scenario, "turn: {say: a}", head=head).output
    exact = f"{head}\nrequires: [exact_heap]"
    assert run(cli, scenario, "turn: {say: a}", "--strict", head=exact).exit_code == 0


def test_a_heap_that_is_all_but_gone_fails_unless_that_is_meant(cli, scenario, target):
    head, options = "device: {free_heap: 4500}", ("--target", target)
    result = run(cli, scenario, "wait: 1s", *options, head=head)
    assert (result.exit_code, "bytes of the heap were left" in result.output) == (1, True)
    meant = f"{head}\nlimits: {{heap_floor: 0}}"
    assert run(cli, scenario, "wait: 1s", *options, head=meant).exit_code == 0
