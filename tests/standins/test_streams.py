import anthropic
import openai

from nimbus_emu.nimbus.stand_ins import SECRETS

TEXT = 'Ahoy "there" ☕'
PIECES = ["Ahoy", ' "there"', " ☕"]
ASKED = [{"role": "user", "content": TEXT}]


def test_the_openai_sdk_reads_a_streamed_response(origins):
    with (
        openai.OpenAI(base_url=f"{origins['openai']}/v1", api_key=SECRETS["openai"]) as client,
        client.responses.stream(model="gpt-6.1-terra", input=TEXT) as stream,
    ):
        assert [event.delta for event in stream if event.type.endswith("text.delta")] == PIECES
        assert stream.get_final_response().output_text == TEXT


def test_the_openai_sdk_reads_a_streamed_completion(origins):
    with openai.OpenAI(base_url=f"{origins['custom']}/v1", api_key=SECRETS["custom"]) as client:
        chunks = list(client.chat.completions.create(model="local", messages=ASKED, stream=True))
    assert [each.choices[0].delta.content for each in chunks[1:-2]] == PIECES
    assert chunks[-1].usage.total_tokens > 0


def test_the_anthropic_sdk_reads_a_streamed_message(origins):
    with (
        anthropic.Anthropic(base_url=origins["anthropic"], api_key=SECRETS["anthropic"]) as client,
        client.messages.stream(model="claude-sonnet-4-6", max_tokens=99, messages=ASKED) as stream,
    ):
        assert list(stream.text_stream) == PIECES
        assert stream.get_final_message().stop_reason == "end_turn"
