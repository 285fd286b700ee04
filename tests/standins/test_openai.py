import json

import numpy as np
import openai
import pytest

from nimbus_emu.nimbus.stand_ins import OPENAI_KEY
from nimbus_model.firmware.util.assets import json_asset

SMALL = "text-embedding-3-small"
CLOSED = {"type": "object", "additionalProperties": False}


@pytest.fixture
def client(origins):
    with openai.OpenAI(
        base_url=f"{origins['openai']}/v1", api_key=OPENAI_KEY, max_retries=0
    ) as client:
        yield client


def ask(client, schema, **more):
    text = {"format": {"type": "json_schema", "name": "turn", "strict": True, "schema": schema}}
    return client.responses.create(
        **{"model": "gpt-6.1-terra", "input": "Ahoy", "text": text, **more}
    )


def test_the_sdk_reads_an_echoed_turn(client):
    response = ask(client, json_asset("turn_schema.json"))
    assert json.loads(response.output_text)["reply"] == "Ahoy"
    assert response.output[0].type == "reasoning"


@pytest.mark.parametrize(
    ("schema", "cause"),
    [
        ({"type": "array", "items": {"type": "string"}}, "root"),
        ({"type": "object", "properties": {}, "required": []}, "additionalProperties"),
        ({**CLOSED, "properties": {"a": {"type": "string"}}, "required": []}, "required"),
        (
            {**CLOSED, "properties": {"a": {"type": "string", "not": {}}}, "required": ["a"]},
            "'not'",
        ),
    ],
)
def test_a_schema_that_strict_mode_forbids_is_refused(client, schema, cause):
    with pytest.raises(openai.BadRequestError, match=cause) as error:
        ask(client, schema)
    assert error.value.code == "invalid_json_schema"


def test_wrong_keys_models_and_parameters_are_refused(client):
    with pytest.raises(openai.AuthenticationError):
        ask(client.with_options(api_key="wrong"), CLOSED)
    with pytest.raises(openai.NotFoundError):
        ask(client, CLOSED, model="parrot")
    with pytest.raises(openai.BadRequestError, match="max_tokens"):
        ask(client, CLOSED, extra_body={"max_tokens": 5})
    for wrong in ({"input": ""}, {"input": "word " * 9000}, {"input": "a", "dimensions": 9999}):
        with pytest.raises(openai.BadRequestError):
            client.embeddings.create(model=SMALL, **wrong)


def test_texts_that_share_words_lie_close_together(client):
    texts = ["the red kettle", "Where is my kettle?", "the tax return", "the red kettle"]
    answer = client.embeddings.create(model=SMALL, input=texts, dimensions=256)
    kettle, question, tax, again = (np.array(item.embedding) for item in answer.data)
    assert kettle @ again == pytest.approx(1, abs=1e-5)
    assert kettle @ question > kettle @ tax + 0.2 > 0.2
