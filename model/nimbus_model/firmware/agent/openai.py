"""OpenAI's Responses and embeddings endpoints."""

from dataclasses import dataclass

from nimbus_model.board.board import Board
from nimbus_model.firmware.net.http_client import Failure, HttpConnection, HttpResult, TlsArbiter
from nimbus_model.firmware.net.stream import Deadline
from nimbus_model.firmware.net.tls import Tls
from nimbus_model.firmware.store.embedding_config import EmbeddingConfig
from nimbus_model.firmware.store.fact import quantise
from nimbus_model.firmware.store.options import Options
from nimbus_model.firmware.store.settings import Settings
from nimbus_model.firmware.util import json
from nimbus_model.firmware.util.assets import json_asset
from nimbus_model.firmware.util.text import cap_utf8

EMBED_TIMEOUT_MS = 20_000
_RETRY_PAUSE_MS = 1000
_EMBED_INPUT_MAX = 8000


@dataclass
class ProviderAnswer:
    problem: str = ""
    content: bytes = b""
    input_tokens: int = 0
    output_tokens: int = 0


def _is_worth_retrying(result: HttpResult) -> bool:
    if result.failure:
        return result.failure is Failure.BAD_ANSWER
    return result.status == 429 or result.status >= 500


def _read_text(response: json.Json) -> ProviderAnswer:
    if json.text(response, "status") != "completed":
        return ProviderAnswer("incomplete answer")
    messages = (
        item for item in json.items(response, "output") if json.text(item, "type") == "message"
    )
    parts = [part for message in messages for part in json.items(message, "content")]
    last = parts[-1] if parts else None
    if json.text(last, "type") == "refusal":
        return ProviderAnswer("the model refused")
    if not isinstance(json.get(last, "text"), str):
        return ProviderAnswer("no text in the answer")
    return ProviderAnswer(
        content=json.text(last, "text").encode(),
        input_tokens=json.integer(response, "usage", "input_tokens") or 0,
        output_tokens=json.integer(response, "usage", "output_tokens") or 0,
    )


class OpenAi:
    def __init__(self, board: Board, tls: Tls, settings: Settings, options: Options) -> None:
        self._board, self._settings = board, settings
        self._options = options
        self._arbiter = TlsArbiter(board, tls)
        self._second_slot = HttpConnection(board, tls)

    @property
    def has_key(self) -> bool:
        return bool(self._settings.get("oaiKey"))

    def ask_for_turn(self, instructions: str, turn_input: str) -> ProviderAnswer:
        return self.ask(instructions, turn_input, json_asset("turn_schema.json"))

    def ask(self, instructions: str, text: str, schema: json.Object | None) -> ProviderAnswer:
        request: json.Object = {
            "model": self._settings.get("oaiModel"),
            "instructions": instructions,
        }
        request |= {"input": text, "store": False}
        if schema:
            turn_format = {
                "type": "json_schema",
                "name": "orch_turn",
                "strict": True,
                "schema": schema,
            }
            request["text"] = {"format": turn_format}
        deadline = Deadline(self._board.kernel, self._options.provider_timeout_s * 1000)
        result = self._post("/v1/responses", request, deadline)
        if _is_worth_retrying(result) and deadline.left_ms > _RETRY_PAUSE_MS:
            self._board.log("W", "openai", f"{result.describe()}, trying once more")
            self._board.kernel.sleep_ms(_RETRY_PAUSE_MS)
            result = self._post("/v1/responses", request, deadline)
        if not result.succeeded:
            return ProviderAnswer(result.describe())
        return _read_text(json.parse(result.body))

    def embed(self, config: EmbeddingConfig, text: str, deadline: Deadline) -> ProviderAnswer:
        if not self.has_key:
            return ProviderAnswer("no API key")
        dimensions = config.dimensions
        request = {
            "model": config.model,
            "input": cap_utf8(text, _EMBED_INPUT_MAX),
            "dimensions": dimensions,
            "encoding_format": "float",
        }
        result = self._fetch_embedding(request, deadline)
        if not result.succeeded:
            return ProviderAnswer(result.describe())
        first = next(iter(json.items(json.parse(result.body), "data")), None)
        vector = quantise(json.items(first, "embedding"))
        if len(vector) != dimensions:
            return ProviderAnswer("wrong embedding size")
        return ProviderAnswer(content=vector)

    def _fetch_embedding(self, request: json.Object, deadline: Deadline) -> HttpResult:
        """A second slot saves the handshake, and keeps one more session resident for that."""
        path = "/v1/embeddings"
        if self._options.tls_slots < 2:
            return self._post(path, request, deadline)
        service, body = self._settings.openai(), json.dump(request)
        failure = self._second_slot.post(service, path, body, deadline)
        return HttpResult(failure) if failure else self._second_slot.finish()

    def _post(self, path: str, request: json.Object, deadline: Deadline) -> HttpResult:
        return self._arbiter.fetch(self._settings.openai(), path, json.dump(request), deadline)
