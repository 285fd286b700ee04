"""Speech to text and text to speech, through Mistral or OpenAI."""

import struct
from typing import NamedTuple

from nimbus_model.board.board import Board
from nimbus_model.firmware.net.http_client import HttpRequest, StoredFile
from nimbus_model.firmware.net.multipart import Upload, multipart
from nimbus_model.firmware.provider.audio_data import AudioData
from nimbus_model.firmware.provider.provider import Provider
from nimbus_model.firmware.store import spool
from nimbus_model.firmware.store.options import Options
from nimbus_model.firmware.store.settings import Settings
from nimbus_model.firmware.store.shelf import read_part
from nimbus_model.firmware.util import json
from nimbus_model.firmware.util.text import cap_utf8, trim

_SPOKEN_MAX = 4000
_TRANSCRIPT_MAX = 16 * 1024
_HOSTS = ("mistral", "openai")


class Spoken(NamedTuple):
    problem: str
    file: StoredFile | None = None
    is_wav: bool = False


def _wav_header(size: int, rate: int) -> bytes:
    form = (b"fmt ", 16, 1, 1, rate, 2 * rate, 2, 16)
    return struct.pack("<4sI4s4sIHHIIHH4sI", b"RIFF", 36 + size, b"WAVE", *form, b"data", size)


class Speech:
    def __init__(
        self, board: Board, provider: Provider, settings: Settings, options: Options
    ) -> None:
        self._board, self._provider = board, provider
        self._settings, self._options = settings, options

    @property
    def speaks_replies(self) -> bool:
        return self.preference("ttsOn") == "1"

    def transcribe(self, audio: StoredFile, pcm_rate: int = 0) -> str:
        problem = "no API key"
        if host := self.host_for("sttProv"):
            header = _wav_header(audio.size, pcm_rate) if pcm_rate else b""
            upload = Upload("file", "voice.wav" if pcm_rate else "voice.ogg", audio, header)
            fields = {"model": self._settings.of_host(host, "SttModel")}
            request = multipart(self._board.random, "/v1/audio/transcriptions", fields, upload)
            result = self._provider.fetch_patiently(host, request, self._provider.deadline())
            if result.succeeded:
                return cap_utf8(trim(json.text(json.parse(result.body), "text")), _TRANSCRIPT_MAX)
            problem = result.describe()
        self._board.log("W", "speech", f"no transcript: {problem}")
        return ""

    def synthesise(self, text: str) -> Spoken:
        if not (host := self.host_for("ttsProv")):
            return Spoken("no API key")
        is_mistral, setting = host == "mistral", self._settings.of_host
        voice = self.preference("ttsVoice") or setting(host, "Voice")
        body = {"model": setting(host, "TtsModel"), "input": cap_utf8(text, _SPOKEN_MAX)}
        body |= {"voice_id" if is_mistral else "voice": voice, "response_format": "mp3"}
        request = HttpRequest.json("/v1/audio/speech", body)
        audio = spool.Spool(self._board.flash, spool.OUTGOING, self._options)
        decoder = AudioData(audio.take)
        request.sink = decoder.take if is_mistral else audio.take
        result = self._provider.fetch(host, request, self._provider.deadline())
        if not result.succeeded:
            return Spoken(result.describe())
        if not (file := audio.finish()) or (is_mistral and not decoder.is_complete):
            return Spoken("no audio in the answer")
        return Spoken("", file, read_part(file, 0, 4) == b"RIFF")

    def preference(self, name: str) -> str:
        configured = json.get(json.parse(self._settings.get("deviceConfig").encode()), name)
        return self._settings.get(name) or ("1" if configured is True else json.text(configured))

    def host_for(self, preference: str) -> str:
        wanted = (self.preference(preference), *_HOSTS)
        usable = (host for host in wanted if host in _HOSTS and self._settings.is_set_up(host))
        return next(usable, "")
