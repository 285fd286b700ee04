"""`services`, through the one host that the shipped firmware can be told to dial by name."""

import socket

import pytest
import yaml

HOST = "llm.home.example"
TURN = '{"reply":"%s","ask":"","memory":""}'


def entry(reply, **more):
    message = {"role": "assistant", "content": TURN % reply}
    answer = {"choices": [{"finish_reason": "stop", "message": message}]}
    return {"post": "/v1/chat/completions", "json": answer, **more}


def ask(reply, **beside):
    return {"turn": {"say": "Hi", "via": "serial", "expect": {"reply": reply}}, **beside}


@pytest.fixture
def dialling(scenario):
    def write(base, services, *steps):
        point = {"post": "/api/orch", "json": {"custBase": base, "clr_custDial": True}}
        whole = {"device": {"provider": "custom"}, "services": services}
        return scenario(yaml.safe_dump({**whole, "steps": [{"http": point}, *steps]}))

    return write


@pytest.fixture(params=["--target=model", "--target=native", "--tunnel"])
def where(request):
    return request.param


@pytest.mark.parametrize(
    ("base", "host"),
    [(f"https://{HOST}", HOST), (f"http://{HOST}", HOST), (f"http://{HOST}:81", f"{HOST}:81")],
)
def test_entries_answer_in_order_and_an_unused_one_is_named(cli, dialling, where, base, host):
    entries = [entry("One", times=1), entry("Two"), {"get": "/never"}]
    path = dialling(base, {host: entries}, ask("One"), ask("Two"), ask("Two"))
    result = cli("run", path, where)
    assert result.exit_code == 0, result.output
    assert f"nothing asked {host} for GET /never" in result.output


@pytest.mark.parametrize(
    ("change", "objection"),
    [
        ({"post": "/v1/chat/completion"}, "POST /v1/chat/completion, has another path"),
        ({"post": "/v1/chat/completions?key=1"}, "wants key=1 in the query"),
        ({"request": {"model": "other"}}, 'wants the body {"model": "other"}'),
    ],
)
def test_a_request_that_nothing_matches_fails_with_the_nearest(cli, dialling, change, objection):
    services = {HOST: [{"get": "/health"}, entry("One") | change]}
    result = cli("run", dialling(f"https://{HOST}", services, ask({"matches": "."})))
    assert result.exit_code == 1
    assert objection in result.output


@pytest.mark.parametrize(
    "requests",
    [
        [],
        [{"path": "/v2"}],
        {"length": 2},
        {"not_contains": {"method": "post"}},
        {"not_contains": {"headers": {"Host": HOST}}},
    ],
)
def test_requests_can_fail(cli, dialling, requests):
    step = ask("One", expect={"requests": requests})
    result = cli("run", dialling(f"https://{HOST}", {HOST: [entry("One")]}, step))
    assert result.exit_code == 1
    assert "requests" in result.output


@pytest.mark.parametrize("address", ["other.example", f"{HOST}:8443", "192.0.2.1:443"])
def test_anything_else_is_refused_and_reported(cli, dialling, where, address):
    path = dialling(f"https://{address}", {HOST: []}, ask({"contains": "could not"}))
    result = cli("run", path, where)
    assert result.exit_code == 0, result.output
    assert f"a connection to {address}" in result.output


def test_a_mock_of_ones_own_is_never_reached(cli, dialling, where):
    with socket.create_server(("127.0.0.1", 0)) as mock:
        address = f"127.0.0.1:{mock.getsockname()[1]}"
        path = dialling(f"http://{address}", {}, ask({"contains": "could not"}))
        result = cli("run", path, where)
        mock.setblocking(False)
        with pytest.raises(BlockingIOError):
            mock.accept()
    assert result.exit_code == 0, result.output
    assert f"a connection to {address} was refused" in result.output


def test_entries_come_before_a_built_in_stand_in(cli, scenario, target):
    path = scenario("""
        services:
          api.openai.com: [{post: /v1/responses, status: 418, times: 1}]
        steps:
          - turn: {say: Hi, expect: {reply: {contains: "418"}}}
          - turn: {say: Hi, llm: {reply: Hello}, expect: {reply: Hello}}
    """)
    result = cli("run", path, "--target", target)
    assert result.exit_code == 0, result.output


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("services: {'https://a.example': []}\nsteps: []", "is not a host name"),
        ("services: {a.example: [{get: now}]}\nsteps: []", "a path starts with /"),
        ('services: {a.example: [{get: /, headers: {a: "x\\ny"}}]}\nsteps: []', "one header"),
        ("services: {a.example: []}\nsteps: [fault: {service: b.example, status: 500}]", "a.ex"),
        ("steps: [route: {a.example: refused}]", "should be one of"),
        ("steps: [{wait: 1s, expect: {requests: {not_contains: {pth: /}}}}]", "pth"),
        ("steps: [{wait: 1s, expect: {requests: [{host: a.example}]}}]", "does not see a.example"),
        ("probes: [wait: 1s]\nsteps: []", "reads nothing to compare"),
    ],
)
def test_bad_input_is_refused_when_it_loads(cli, scenario, text, cause):
    result = cli("run", scenario(text))
    assert result.exit_code == 2
    assert cause in result.output
