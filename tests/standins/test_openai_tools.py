"""Function calls, background jobs and audio at OpenAI, and the custom host, with OpenAI's SDK."""

import json

import openai
import pytest

from nimbus_emu.nimbus.services.script import Script
from nimbus_emu.nimbus.stand_ins import SECRETS
from nimbus_emu.nimbus.verbs.agent import SubAgent
from nimbus_emu.services import audio
from nimbus_model.firmware.util.assets import json_asset

ASKED = {"role": "user", "content": "[USER]\nAhoy"}
TURN = {"name": "orch_turn", "strict": True, "parameters": json_asset("turn_schema.json")}
SEARCH = {"name": "memory_search", "parameters": {"type": "object"}}
ROUNDS = [{"tools": [{"name": "memory.search"}]}, {"reply": "Aye"}]
BAD_TOOLS = pytest.mark.parametrize(
    ("tool", "words"),
    [({**SEARCH, "name": "a.b"}, "tool name"), ({**SEARCH, "strict": True}, "Invalid schema")],
)


@pytest.fixture
def connect(origins):
    def connect(name):
        return openai.OpenAI(base_url=f"{origins[name]}/v1", api_key=SECRETS[name], max_retries=0)

    return connect


def respond(client, items, tools=(SEARCH, TURN)):
    functions = [{"type": "function", **tool} for tool in tools]
    return client.responses.create(model="gpt-6.1-terra", input=items, tools=functions).output[-1]


def complete(client, messages, tools=(SEARCH, TURN)):
    functions = [{"type": "function", "function": tool} for tool in tools]
    answer = client.chat.completions.create(model="local", messages=messages, tools=functions)
    return answer.choices[0].message


def test_responses_wants_each_call_answered(connect, services):
    services.scripts.open.append(Script("Ahoy", ROUNDS, 0))
    with connect("openai") as client:
        call = respond(client, [ASKED])
        with pytest.raises(openai.BadRequestError, match="No tool output found"):
            respond(client, [ASKED, call])
        output = {"type": "function_call_output", "call_id": call.call_id, "output": "None."}
        assert json.loads(respond(client, [ASKED, call, output]).arguments)["reply"] == "Aye"


def test_chat_completions_wants_each_call_answered(connect, services):
    services.scripts.open.append(Script("Ahoy", ROUNDS, 0))
    with connect("custom") as client:
        message = complete(client, [ASKED])
        with pytest.raises(openai.BadRequestError, match="its tool message"):
            complete(client, [ASKED, message])
        output = {"role": "tool", "tool_call_id": message.tool_calls[0].id, "content": "None."}
        assert complete(client, [ASKED, message, output]).tool_calls[0].function.name == "orch_turn"


@BAD_TOOLS
@pytest.mark.parametrize(("name", "ask"), [("openai", respond), ("custom", complete)])
def test_a_bad_tool_is_refused(connect, name, ask, tool, words):
    with connect(name) as client, pytest.raises(openai.BadRequestError, match=words):
        ask(client, [ASKED], [tool])


def test_a_background_response_is_polled_or_cancelled(connect, services):
    services.jobs.waiting.append(SubAgent(result="Found.", takes=0))
    with connect("openai") as client:
        quick, slow = (
            client.responses.create(model="gpt-6.1-terra", input="Find", background=True)
            for _ in range(2)
        )
        assert client.responses.retrieve(quick.id).output_text == "Found."
        assert client.responses.retrieve(slow.id).status == "in_progress"
        assert client.responses.cancel(slow.id).status == "cancelled"
        with pytest.raises(openai.BadRequestError, match="Cannot cancel"):
            client.responses.cancel(quick.id)


def test_speech_can_be_transcribed_again(connect):
    with connect("openai") as client:
        sound = client.audio.speech.create(model="tts-1", voice="alloy", input="Ahoy").content
        assert sound.startswith(audio.MP3)
        hear = client.audio.transcriptions.create
        assert hear(model="whisper-1", file=("a.mp3", sound)).text == "Ahoy"
        with pytest.raises(openai.BadRequestError, match="unsupported format"):
            hear(model="whisper-1", file=("a.oga", sound))
