"""Mistral's audio and embeddings endpoints."""

import base64

from nimbus_emu.nimbus.services.provider import (
    Body,
    Endpoint,
    Provider,
    check_embedding_model,
    check_model,
    check_parameters,
    heard_in,
)
from nimbus_emu.services.ledger import Refusal
from nimbus_emu.wire.http import Call, Response


class Mistral(Provider):
    NAME, HOST = "mistral", "api.mistral.ai"
    SECRET = "mistral-stand-in-0123456789abcdef"
    ENDPOINTS = ("transcriptions", "speech", "embeddings")
    DELAYABLE = ("embeddings",)

    def _endpoints(self) -> dict[str, Endpoint]:
        return {
            "POST /v1/audio/transcriptions": self._transcribe,
            "POST /v1/audio/speech": self._speak,
            "POST /v1/embeddings": self._embed,
        }

    def _error_of(self, refusal: Refusal) -> Body:
        if refusal.status == 401:
            return {"detail": "Unauthorized"}
        kind = "rate_limited" if refusal.status == 429 else "invalid_request_error"
        return {"object": "error", "message": str(refusal), "type": kind, "code": refusal.code}

    def _embed(self, call: Call, body: Body) -> None:
        check_parameters(body, ("model", "input"), ("encoding_format", "metadata"))
        check_embedding_model(body, "mistral-embed")
        self._reply_with_vectors(call, body, 1024)

    def _transcribe(self, call: Call, body: Body) -> None:
        check_parameters(body, ("model", "file"), ("language", "stream", "diarize", "temperature"))
        check_model(body, "voxtral-")
        heard: Body = {
            "model": body["model"],
            "text": heard_in(body),
            "language": None,
            "usage": {},
        }
        self._reply(call, lambda: heard)

    def _speak(self, call: Call, body: Body) -> None:
        check_parameters(body, ("model", "input", "voice_id"), ("response_format", "stream"))
        check_model(body, "voxtral-")

        def respond() -> Response:
            # JSON allows the escaped slash, so a decoder has to.
            data = base64.b64encode(self._spoken(body["input"])).replace(b"/", b"\\/")
            headers = {"content-type": "application/json"}
            return Response(200, b'{"audio_data": "%b"}' % data, headers)

        self._reply(call, respond)
