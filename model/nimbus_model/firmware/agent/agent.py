"""One message in, one provider call, one reply out."""

from collections.abc import Callable
from typing import NamedTuple

from nimbus_model.board.kernel import Mutex
from nimbus_model.firmware.agent.conversation import Conversation, summarise_if_needed
from nimbus_model.firmware.agent.effects import apply_turn
from nimbus_model.firmware.agent.memory import OWNER_SPACE, bullets
from nimbus_model.firmware.agent.openai import EMBED_TIMEOUT_MS
from nimbus_model.firmware.agent.prompt import Prompt, PromptInputs, compose_prompt
from nimbus_model.firmware.agent.turn import Turn
from nimbus_model.firmware.agent.world import World
from nimbus_model.firmware.net.stream import Deadline
from nimbus_model.firmware.store.history_log import Entry
from nimbus_model.firmware.store.memory_config import MemoryConfig
from nimbus_model.firmware.store.notes import NoteFile
from nimbus_model.firmware.store.scratchpad import Scratchpad
from nimbus_model.firmware.util import json
from nimbus_model.firmware.util.assets import notice
from nimbus_model.firmware.util.calendar import format_time
from nimbus_model.firmware.util.log import print_reply
from nimbus_model.firmware.util.text import trim

_TAG = "agent"


class Message(NamedTuple):
    channel: str
    chat: str
    space: str
    text: str
    ref: str = ""
    send: Callable[[str], None] | None = None


class Usage(NamedTuple):
    turns: int = 0
    last_input_tokens: int = 0
    last_output_tokens: int = 0


def _joined(separator: str, *parts: str) -> str:
    return separator.join(part for part in parts if part)


class Agent:
    def __init__(self, world: World) -> None:
        self._world, self._board = world, world.board
        self._feedback: dict[str, str] = {}
        self._last_prompt: Prompt | None = None
        self._last_input = self.untidy_chat = ""
        self._last_output = b""
        self.writer = Mutex(world.board.kernel)
        self.usage = Usage()

    def run(self, message: Message) -> None:
        label = f"chat={message.chat}" + (f" ref={message.ref}" if message.ref else "")
        self._board.log("I", _TAG, f"turn begin {label}")
        outcome, text = self._respond(message)
        if not trim(text):
            text = "" if message.channel == "telegram" else notice("done")
        if text:
            print_reply(self._board, message.chat, text)
            if message.send:
                message.send(text)
        heap = self._board.internal
        figures = f"heap={heap.free} minheap={heap.lowest_free} largest={heap.largest_block}"
        self._board.log("I", _TAG, f"turn end {label} outcome={outcome} {figures}")

    def tidy_up(self) -> None:
        chat, self.untidy_chat = self.untidy_chat, ""
        if chat:
            summarise_if_needed(self._world, chat)

    def last_prompt(self) -> Prompt:
        if self._last_prompt:
            return self._last_prompt
        message = Message("serial", "serial", OWNER_SPACE, "")
        return self._compose(message, Scratchpad.load(self._board, self._world.options), [])

    def last_turn(self) -> json.Object | None:
        if not self._last_prompt:
            return None
        return {
            "prompt": self._last_prompt.text,
            "input": self._last_input,
            "output": self._last_output.decode(),
            **Turn(self._last_output).to_json(),
        }

    def _respond(self, message: Message) -> tuple[str, str]:
        world = self._world
        heap, floor = self._board.internal.free, world.options.turn_floor
        if heap < floor:
            self._board.log(
                "W", _TAG, f"turn refused: free heap {heap} is under the floor of {floor}"
            )
            return "low_heap", notice("low_heap")
        earlier_refs = [json.text(row, "ref") for row in world.history.recent(message.chat, 2)]
        is_repeat = message.ref and message.ref in earlier_refs
        if not is_repeat and not self._capture(message, "user", message.text):
            return "not_stored", notice("message_not_stored")
        if not world.provider.has_key:
            return "no_key", notice("no_key")
        pad = (
            Scratchpad.load(self._board, self._world.options)
            if message.space == OWNER_SPACE
            else Scratchpad()
        )
        return self._consult(message, self._compose(message, pad, self._recall(message, pad)))

    def _consult(self, message: Message, prompt: Prompt) -> tuple[str, str]:
        turn_input = self._compose_input(message)
        answer = self._world.provider.ask_for_turn(prompt.text, turn_input)
        self._last_prompt, self._last_input, self._last_output = prompt, turn_input, answer.content
        self.usage = Usage(self.usage.turns + 1, answer.input_tokens, answer.output_tokens)
        if answer.problem:
            self._board.log("E", _TAG, f"provider call failed: {answer.problem}")
            return "provider_failed", f"{notice('provider_failed')} {answer.problem}"
        turn = Turn(answer.content)
        if turn.error:
            self._board.log("E", _TAG, f"unusable turn: {turn.error}")
            if salvaged := _joined("\n", turn.reply, turn.ask):
                self._capture(message, "assistant", salvaged)
            return "bad_turn", salvaged or notice("bad_turn")
        effects = apply_turn(self._world, turn, message.space)
        self._feedback[message.space] = effects.feedback
        warning = "" if effects.all_stored else notice("not_stored")
        text = _joined("\n\n", turn.reply, turn.ask, warning)
        if text and not self._capture(message, "assistant", text) and not warning:
            text += f"\n\n{notice('not_stored')}"
        self.untidy_chat = message.chat
        return "ok", text

    def _recall(self, message: Message, pad: Scratchpad) -> list[str]:
        world = self._world
        if self._board.internal.free < world.options.recall_floor:
            self._board.log("W", _TAG, "recall skipped: low heap")
            return []
        query = _joined(" ", pad.active, message.text, *pad.goals())
        limit = MemoryConfig.load(world.settings).retrieval_count
        found = world.memory.search(
            world.memory.facts,
            message.space,
            query,
            limit,
            Deadline(self._board.kernel, EMBED_TIMEOUT_MS),
        )
        if found.problem:
            self._board.log("W", _TAG, f"recall skipped: {found.problem}")
        return bullets(world.memory.facts, found.hits)

    def _compose(self, message: Message, pad: Scratchpad, memories: list[str]) -> Prompt:
        world = self._world
        notes = NoteFile.running_memory(self._board, message.space, world.options).load()
        has_card = self._board.card is not None and not world.has_lost_card()
        conversation = Conversation.load(world, message.chat, message.text)
        inputs = PromptInputs(
            directive=world.directive(),
            running_memory=notes.text,
            has_card=has_card,
            has_telegram=bool(world.settings.get("tgToken")),
            tools=world.tools.manifest(message.space),
            scratchpad=pad if message.space == OWNER_SPACE else None,
            memories=memories,
            summary=conversation.summary.text,
            conversation=conversation.lines(),
            budget=MemoryConfig.load(world.settings).prompt_budget,
        )
        return compose_prompt(inputs)

    def _compose_input(self, message: Message) -> str:
        feedback, now = self._feedback.get(message.space), self._world.calendar.now()
        return (
            (f"[MEMORY RESULTS]\n{feedback}\n" if feedback else "")
            + (f"[NOW] {format_time(now)}\n" if now else "")
            + f"[CHANNEL] {message.channel}\n[USER]\n{message.text}"
        )

    def _capture(self, message: Message, role: str, text: str) -> bool:
        now = self._world.calendar.now() or 0
        entry = Entry(message.chat, role, "message", text, now, message.ref)
        return self._world.history.append(entry) or not self._world.history.on_flash.has_room
