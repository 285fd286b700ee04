import base64

import pytest
from mistralai.client import Mistral, errors

from nimbus_emu.nimbus.stand_ins import SECRETS
from nimbus_emu.services import audio

SOUND = audio.recording(audio.OGG, "Où ça?", 5000)


def client(origins, key=SECRETS["mistral"]):
    return Mistral(api_key=key, server_url=origins["mistral"])


def transcribe(mistral, content, name="voice.ogg"):
    file = {"file_name": name, "content": content}
    return mistral.audio.transcriptions.complete(model="voxtral-mini-latest", file=file).text


def test_only_whole_audio_is_understood(origins):
    with client(origins) as mistral:
        assert transcribe(mistral, SOUND) == "Où ça?"
        assert transcribe(mistral, SOUND[:-1]) == ""
        assert transcribe(mistral, audio.as_wav(SOUND), "voice.wav") == "Où ça?"


def test_speech_comes_as_base64(origins):
    with client(origins) as mistral:
        answer = mistral.audio.speech.complete(model="voxtral-mini-tts", input="Hi", voice_id="v")
    assert audio.words_in(base64.b64decode(answer.audio_data)) == "Hi"


@pytest.mark.parametrize(
    ("key", "content", "status"),
    [
        ("wrong", audio.as_wav(SOUND), 401),
        (SECRETS["mistral"], SOUND, 400),
        (SECRETS["mistral"], audio.as_wav(SOUND)[:-2], 400),
    ],
    ids=["key", "no header", "wrong length"],
)
def test_errors_reach_the_sdk(origins, key, content, status):
    with client(origins, key) as mistral, pytest.raises(errors.MistralError) as caught:
        transcribe(mistral, content, "voice.wav")
    assert caught.value.status_code == status
