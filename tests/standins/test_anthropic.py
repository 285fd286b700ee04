import anthropic
import pytest

from nimbus_emu.nimbus.services.script import Script
from nimbus_emu.nimbus.stand_ins import SECRETS
from nimbus_emu.nimbus.verbs.agent import SubAgent
from nimbus_emu.services.ledger import Injection
from nimbus_model.firmware.util.assets import json_asset

MODEL = "claude-sonnet-4-6"
ASKED = {"role": "user", "content": "[USER]\nAhoy"}
TURN = {"name": "orch_turn", "input_schema": json_asset("turn_schema.json")}
SEARCH = {"name": "memory_search", "input_schema": {"type": "object"}}
USE = {"type": "tool_use", "id": "toolu_1", "name": "memory_search", "input": {}}


@pytest.fixture
def client(origins):
    with anthropic.Anthropic(
        base_url=origins["anthropic"], api_key=SECRETS["anthropic"], max_retries=0
    ) as client:
        yield client


def ask(client, **more):
    return client.messages.create(**{"model": MODEL, "max_tokens": 99, "messages": [ASKED], **more})


def test_a_tool_round_ends_in_the_turn(client, services):
    steps = [{"tools": [{"name": "memory.search", "args": {"query": "tea"}}]}, {"reply": "Aye"}]
    services.scripts.open.append(Script("Ahoy", steps, 0))
    first = ask(client, tools=[SEARCH, TURN])
    use = first.content[-1]
    assert (first.stop_reason, use.name, use.input) == (
        "tool_use",
        "memory_search",
        {"query": "tea"},
    )
    result = {"type": "tool_result", "tool_use_id": use.id, "content": "None."}
    history = [ASKED, {"role": "assistant", "content": first.content}]
    second = ask(
        client, tools=[SEARCH, TURN], messages=[*history, {"role": "user", "content": [result]}]
    )
    assert second.content[-1].input["reply"] == "Aye"


@pytest.mark.parametrize(
    ("request_", "error", "words"),
    [
        ({"tools": [{**SEARCH, "name": "memory.search"}]}, anthropic.BadRequestError, "tool name"),
        (
            {"messages": [ASKED, {"role": "assistant", "content": [USE]}, ASKED]},
            anthropic.BadRequestError,
            "No `tool_result`",
        ),
        (
            {"model": "claude-opus-5-5", "tools": [TURN], "tool_choice": {"type": "any"}},
            anthropic.BadRequestError,
            "not supported for this model",
        ),
        ({"model": "gpt-6.1-terra"}, anthropic.NotFoundError, "does not exist"),
    ],
)
def test_it_refuses_what_anthropic_refuses(client, request_, error, words):
    with pytest.raises(error, match=words):
        ask(client, **request_)


def test_errors_have_their_types(client, services):
    with pytest.raises(anthropic.AuthenticationError):
        ask(client.with_options(api_key="wrong"))
    services.ledger.inject("messages", Injection(529, 0, 1))
    with pytest.raises(anthropic.APIStatusError, match="overloaded_error"):
        ask(client)


def test_a_managed_session_runs_to_its_end(client, services):
    services.jobs.waiting.append(SubAgent(result="Found.", takes=0))
    session = client.beta.sessions.create(
        agent=client.beta.agents.create(name="a", model=MODEL).id,
        environment_id=client.beta.environments.create(name="e").id,
        initial_events=[{"type": "user.message", "content": [{"type": "text", "text": "Find"}]}],
    )
    kinds = ["agent.message", "session.status_idle"]
    idle, message, _ = client.beta.sessions.events.list(session.id, order="desc", types=kinds)
    assert (idle.stop_reason.type, message.content[0].text) == ("end_turn", "Found.")
    client.beta.sessions.events.send(session.id, events=[{"type": "user.interrupt"}])
    with pytest.raises(anthropic.NotFoundError):
        client.beta.sessions.events.list("sesn_none")
