import pytest

TURN = "turn: {say: Hi, llm: {reply: Hello}, expect: {%s}}"

WRONG = [
    (TURN % "reply: Bye", 'actual:   "Hello"'),
    (TURN % "reply: null", "expected: null"),
    (TURN % "reply: {contains: Bye}", 'something that contains "Bye"'),
    (TURN % "reply: {not_contains: ell}", 'nothing that contains "ell"'),
    (TURN % "reply: {matches: ^ello}", 'a match for "^ello"'),
    (TURN % "reply: {length: 4}", "actual:   5"),
    (TURN % "reply: {equals: hello}", "reply.equals"),
    (TURN % "replies: [Hello, Hello]", 'actual:   ["Hello"]'),
    (TURN % "prompt: {contains: walrus}", "prompt.contains"),
    (TURN % "input: {not_contains: Hi}", "input.not_contains"),
    (TURN % "request: {model: gpt-2}", 'actual:   "gpt-6.1-terra"'),
    (TURN % "turn: {memory: notes}", "turn.memory"),
    (TURN % "turn: {mood: calm}", "(no such key)"),
    (TURN % "calls: 2", "actual:   1"),
    (TURN % "embedded: [Hi]", "actual:   []"),
    (TURN % "outcome: low_heap", 'actual:   "ok"'),
    (TURN % "log: {contains: walrus}", "log.contains"),
    (TURN % "crash: task_wdt", "actual:   no crash"),
    ("turn: {say: Hi, from: eve, expect: {prompt: {not_contains: x}}}", "never called"),
    ("turn: {say: Hi, llm: [{reply: a}, {reply: b}]}", "answer 2 of 2 was never used"),
    ("turn: {say: Hi, from: eve, llm: {reply: a}}", "ended as `ignored`"),
    ("turn: {say: Hi, llm: {replay: a}}", "did you mean `reply`"),
    ("turn: {say: Hi, llm: {session_ops: [{op: tell}]}}", "llm.session_ops[0].op must be one of"),
    (
        "turn: {say: Hi, delay: 5s, during: [{at: 2s, serial: {send: PING, expect: PANG}}]}",
        '"PONG"',
    ),
    ("http: {get: /api/state, expect: {status: 404}}", "actual:   200"),
    ("http: {get: /nowhere}", "no such route"),
    ("http: {get: /api/state, expect: {json: {heap: {min: 999999}}}}", "at least 999999"),
    ("http: {get: /api/state, expect: {json: {heap: {max: 9}}}}", "at most 9"),
    ("http: {get: /api/state, expect: {text: {contains: walrus}}}", "text.contains"),
    ("mcp: {tool: memory.search, args: {query: a}, expect: {text: b}}", "No memories match."),
    ("mcp: {tool: memory.search, args: {query: a}, expect: {error: true}}", "actual:   false"),
    ("mcp: {tool: memory.search, args: {query: a}, expect: {json: {a: 1}}}", "is not JSON"),
    ("mcp: {tool: memory.search, expect: {text: {not_contains: a key}}}", "query is required"),
    ("mcp: {tool: memory.search}", "query is required"),
    ("serial: {send: PING, expect: {contains: PANG}}", "PONG"),
    ("serial: {send: PING, expect: {not_contains: PONG}}", "not_contains"),
    ("serial: {send: HANG, expect: {crash: abort}}", "actual:   task_wdt in task main_loop"),
    ("serial: {send: HANG, expect: {crash: {kind: task_wdt, task: httpd}}}", "in task httpd"),
    ("{reboot: soft, expect: {log: {contains: POWERON}}}", "log.contains"),
    ("{wait: 1s, expect: {crash: task_wdt}}", "no crash"),
]


@pytest.mark.parametrize(("step", "evidence"), WRONG)
def test_a_wrong_expectation_exits_1_and_says_why(cli, scenario, target, step, evidence):
    path = scenario(f"steps:\n  - wait: 1s\n  - {step}\n")
    result = cli("run", path, "--target", target)
    assert result.exit_code == 1
    for part in (f"{path}:3: ", f"3 |   - {step}", evidence, "serial tail:"):
        assert part in result.output


@pytest.mark.parametrize(
    ("text", "line", "evidence"),
    [
        ("limits:\n  heap_floor: 61500\nsteps: [{turn: {say: Hi}}]", 2, "at least 61500"),
        ("boot:\n  expect: {crash: abort}\nsteps: []", 2, "no crash"),
        ("boot:\n  expect: {log: {contains: walrus}}\nsteps: []", 2, "walrus"),
        ("steps:\n- serial: {send: HANG}\n- wait: 9s", 3, "unexpected crash: task_wdt"),
        (
            "steps:\n- http: {post: /api/orch, json: {oaiKey: wrong}}\n- turn: {say: Hi}",
            3,
            "had to refuse a request: openai /v1/responses: 401",
        ),
        ("steps:\n- reboot: flash\n- turn: {say: Hi}", 3, "ended as `unanswered`"),
        ("steps:\n- turn: {say: Hi, delay: 10m, llm: {reply: x}}", 2, "never used"),
        ("device: {free_heap: 30000}\nsteps: [{turn: {say: Hi}}]", 2, "ended as `low_heap`"),
        ("steps:\n- serial: {send: HANG}", 1, "unexpected crash: task_wdt"),
    ],
)
def test_the_standing_checks_can_fail(cli, scenario, target, text, line, evidence):
    result = cli("run", scenario(text), "--target", target)
    assert result.exit_code == 1
    assert f"case.yaml:{line}: " in result.output
    assert evidence in result.output


def test_a_during_step_after_the_turn_is_pointed_out(cli, scenario):
    result = cli("run", scenario("steps: [{turn: {say: Hi, during: [{at: 9s, reboot: power}]}}]"))
    assert "before its `during` step at 9 s" in result.output
