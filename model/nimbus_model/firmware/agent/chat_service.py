"""Plain chat for HTTP clients, with recent and similar exchanges as context."""

from collections.abc import Iterator
from typing import NamedTuple

from nimbus_model.firmware.agent.memory import EVERY_SPACE
from nimbus_model.firmware.agent.world import World
from nimbus_model.firmware.provider.provider import EMBED_TIMEOUT_MS
from nimbus_model.firmware.provider.wire import Listening, ProviderAnswer, Question
from nimbus_model.firmware.store.embedding_config import EmbeddingConfig
from nimbus_model.firmware.store.episodes import Episodes, key_of
from nimbus_model.firmware.store.fact import CONTENT_MAX, Fact, FactState
from nimbus_model.firmware.util import json
from nimbus_model.firmware.util.assets import prompt_text
from nimbus_model.firmware.util.text import byte_length, cap_utf8, one_line

_TAG = "chat"
_RECENT_MAX = 10
_SIMILAR_MAX = 5
_SIMILAR_FROM = 0.75
_WHOLE_BYTES = 48 * 1024
_SHORT_BYTES = 1000
_SPEAKERS = {"User": "user_message", "Assistant": "ai_response"}


class ChatRequest(NamedTuple):
    session: str
    message: str
    model: str
    temperature: float | None
    listening: Listening | None = None


class ChatAnswer(NamedTuple):
    status: int
    answer: ProviderAnswer
    is_stored: bool = False


def _shown(episodes: list[json.Object]) -> Iterator[str]:
    room = _WHOLE_BYTES
    for episode in episodes:
        lines = []
        for speaker, key in _SPEAKERS.items():
            text = cap_utf8(json.text(episode, key), max(room, _SHORT_BYTES))
            room -= byte_length(text)
            lines.append(f"{speaker}: {one_line(text)}")
        yield "\n".join(lines)


def _similar_to(world: World, vector: bytes, recent: list[json.Object]) -> list[json.Object]:
    index, comparable = world.memory.episodes, world.memory.searchable(EVERY_SPACE)
    shown, similar = {json.integer(episode, "id") for episode in recent}, []
    for hit in index.search(lambda it: comparable(it) and it.id not in shown, vector, _SIMILAR_MAX):
        if hit.similarity >= _SIMILAR_FROM and (entry := index.find(hit.id)):
            episode = Episodes(world.board, entry.space, world.options).read(entry.source)
            similar += [episode] if json.integer(episode, "id") == hit.id else []
    return similar


def _compose(world: World, recent: list[json.Object], vector: ProviderAnswer) -> str:
    similar = [] if vector.problem else _similar_to(world, vector.content, recent)
    shown = [*_shown(recent + similar)]
    sections = {
        "directive": world.directive(),
        "bulletin": world.bulletin(),
        "similar_episodes": "\n".join(shown[len(recent) :]),
        "recent_episodes": "\n".join(reversed(shown[: len(recent)])),
    }
    headed = (f"{prompt_text(name)}\n{text}" for name, text in sections.items() if text)
    return "\n\n".join([prompt_text("chat"), *headed])


def _ask(
    world: World, asked: ChatRequest, session: Episodes, vector: ProviderAnswer
) -> ProviderAnswer:
    if (recent := session.newest(_RECENT_MAX)) is None:
        return ProviderAnswer("out of memory")
    question = Question(False, _compose(world, recent, vector), asked.message, model=asked.model)
    question.temperature, question.listening = asked.temperature, asked.listening
    question.host = world.provider.host_with(asked.model)
    return world.provider.ask(question)


def chat(world: World, asked: ChatRequest) -> ChatAnswer:
    if not world.has_heap_for_work:
        return ChatAnswer(503, ProviderAnswer("low on memory"))
    if not world.provider.has_key:
        return ChatAnswer(503, ProviderAnswer("no API key"))
    key = key_of(asked.session.encode())
    session = Episodes(world.board, key, world.options)
    number = session.open(lambda: world.settings.take_number("nextSession"))

    config = EmbeddingConfig.load(world.settings)
    vector = world.provider.embed(config, asked.message, world.provider.deadline(EMBED_TIMEOUT_MS))
    if vector.problem:
        world.board.log("W", _TAG, f"search skipped: {vector.problem}")
    answer = _ask(world, asked, session, vector)
    if answer.problem:
        world.board.log("E", _TAG, f"no answer: {answer.problem}")
        return ChatAnswer(502, answer)

    episode_id = world.settings.take_number("nextEpisode", world.memory.episodes.next_id)
    episode = {
        "id": episode_id,
        "session_id": number,
        "user_message": asked.message,
        "ai_response": answer.content.decode(),
        "token_count": answer.tokens,
        "created_at": world.calendar.now() or 0,
        "metadata": None,
    }
    if place := "" if number is None else session.append(episode):
        label, text = "" if vector.problem else config.label, cap_utf8(asked.message, CONTENT_MAX)
        entry = Fact(episode_id, key, place, label, text, vector.content, FactState())
        world.memory.index_episode(entry)
    else:
        world.board.log("E", _TAG, "the episode could not be stored")
    world.signals.emit("chat_completed")
    return ChatAnswer(200, answer, bool(place))
