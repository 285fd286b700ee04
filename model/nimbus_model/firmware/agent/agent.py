"""One message in, one turn from the provider, one reply out."""

from collections.abc import Callable
from typing import Literal, NamedTuple

from nimbus_model.board.kernel import Mutex
from nimbus_model.firmware.agent.conversation import Conversation, summarise_if_needed
from nimbus_model.firmware.agent.effects import apply_turn
from nimbus_model.firmware.agent.media_slot import PendingMedia
from nimbus_model.firmware.agent.memory import OWNER_SPACE, bullets
from nimbus_model.firmware.agent.prompt import Prompt, PromptInputs, compose_prompt
from nimbus_model.firmware.agent.session_tools import session_digest
from nimbus_model.firmware.agent.skill_tools import run_skill_command
from nimbus_model.firmware.agent.tool_loop import may_use_tool_loop, run_tool_loop
from nimbus_model.firmware.agent.tools import Origin
from nimbus_model.firmware.agent.turn import Turn
from nimbus_model.firmware.agent.world import World
from nimbus_model.firmware.net.stream import Deadline
from nimbus_model.firmware.provider.errors import gist_of
from nimbus_model.firmware.provider.provider import EMBED_TIMEOUT_MS
from nimbus_model.firmware.provider.wire import Question
from nimbus_model.firmware.store.history_log import Entry
from nimbus_model.firmware.store.memory_config import MemoryConfig
from nimbus_model.firmware.store.notes import NoteFile
from nimbus_model.firmware.store.scratchpad import Scratchpad
from nimbus_model.firmware.util import json
from nimbus_model.firmware.util.assets import notice, prompt_text
from nimbus_model.firmware.util.calendar import format_time
from nimbus_model.firmware.util.log import print_reply
from nimbus_model.firmware.util.text import byte_length, cap_utf8, one_line, trim

_TAG = "agent"
_SENDER_MAX = 64

Kind = Literal["new", "edit", "results"]


class Message(NamedTuple):
    channel: str
    chat: str
    space: str
    text: str
    ref: str = ""
    send: Callable[[str], None] | None = None
    kind: Kind = "new"
    sender: str = ""
    context: str = ""
    blob: str = ""

    @property
    def is_synthesis(self) -> bool:
        return self.kind == "results"

    @property
    def origin(self) -> Origin:
        return Origin(self.space, "synthesis" if self.is_synthesis else "turn", self.chat)


class Usage(NamedTuple):
    turns: int = 0
    last_input_tokens: int = 0
    last_output_tokens: int = 0
    last_host: str = ""


def _joined(separator: str, *parts: str) -> str:
    return separator.join(part for part in parts if part)


def _request_of(message: Message) -> str:
    if message.is_synthesis:
        return f"[FRESH RESULTS]\n{message.text}\n{prompt_text('synthesis')}"
    sender = message.sender and f"[FROM] {one_line(cap_utf8(message.sender, _SENDER_MAX))}"
    edited = prompt_text("edited") if message.kind == "edit" else ""
    return _joined("\n", sender, edited, f"{message.context}[USER]", message.text)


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
        if message.is_synthesis and outcome != "ok":
            text = ""
        if not trim(text):
            text = "" if message.channel == "telegram" or message.is_synthesis else notice("done")
        if text:
            print_reply(self._board, message.chat, text)
            if message.send:
                message.send(text)
            if outcome == "ok":
                self._speak(message, text)
        self._world.signals.emit(
            "turn_completed" if outcome == "ok" else "turn_failed", message.chat
        )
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
        pad = Scratchpad.load(self._board, self._world.options)
        conversation = Conversation.load(self._world, message.chat)
        return self._compose(message, pad, conversation, [], self._world.settings.is_on("orchLoop"))

    def last_turn(self) -> json.Object | None:
        if not self._last_prompt:
            return None
        return {
            "prompt": self._last_prompt.text,
            "input": self._last_input,
            "output": self._last_output.decode(),
            **Turn(self._last_output).to_json(),
        }

    def _speak(self, message: Message, reply: str) -> None:
        world = self._world
        if message.channel == "telegram" and not world.media and world.speech.speaks_replies:
            world.media = PendingMedia(message.chat, "audio", speech=reply)

    def _respond(self, message: Message) -> tuple[str, str]:
        world = self._world
        if not message.text:
            return "not_heard", notice("not_heard")
        if (answer := run_skill_command(world.skills, message.text, message.space)) is not None:
            return "command", answer
        earlier_refs = [json.text(row, "ref") for row in world.history.recent(message.chat, 2)]
        is_new = not message.is_synthesis and not (message.ref and message.ref in earlier_refs)
        if is_new and not self._capture(message, "user", message.text):
            return "not_stored", notice("message_not_stored")
        heap, floor = self._board.internal.free, world.options.turn_floor
        if heap < floor:
            self._board.log(
                "W", _TAG, f"turn refused: free heap {heap} is under the floor of {floor}"
            )
            return "low_heap", notice("low_heap")
        uses_tool_loop = may_use_tool_loop(world)
        if not world.provider.has_key:
            return "no_key", notice("no_key")
        conversation = Conversation.load(world, message.chat, message.text)
        pad = (
            Scratchpad.load(self._board, self._world.options)
            if message.space == OWNER_SPACE
            else Scratchpad()
        )
        memories = [] if message.is_synthesis else self._recall(message, pad)
        prompt = self._compose(message, pad, conversation, memories, uses_tool_loop)
        world.signals.warn(message.chat, prompt.is_nearly_full)
        outcome, reply = self._consult(message, prompt, uses_tool_loop)
        if outcome == "ok" and conversation.is_over_budget(2, byte_length(message.text + reply)):
            self.untidy_chat = message.chat
        return outcome, reply

    def _consult(self, message: Message, prompt: Prompt, uses_tool_loop: bool) -> tuple[str, str]:
        turn_input = self._compose_input(message)
        if uses_tool_loop:
            answer = run_tool_loop(self._world, prompt.text, turn_input, message.origin)
        else:
            answer = self._world.provider.ask(Question(True, prompt.text, turn_input))
        self._last_prompt, self._last_input, self._last_output = prompt, turn_input, answer.content
        self.usage = Usage(
            self.usage.turns + 1, answer.input_tokens, answer.output_tokens, answer.host
        )
        if answer.problem:
            self._board.log("E", _TAG, f"provider call failed: {answer.problem}")
            is_owner = message.space == OWNER_SPACE
            cause = answer.problem if is_owner else gist_of(answer.problem)
            advice = notice("provider_refused" if answer.is_lasting else "provider_failed")
            return "provider_failed", f"{advice} {cause}"
        turn = Turn(answer.content)
        if turn.error:
            self._board.log("E", _TAG, f"unusable turn: {turn.error}")
            if (salvaged := _joined("\n", turn.reply, turn.ask)) and not message.is_synthesis:
                self._capture(message, "assistant", salvaged)
            return "bad_turn", salvaged or notice("bad_turn")
        effects = apply_turn(self._world, turn, message.origin)
        self._feedback[message.space] = effects.feedback
        warning = "" if effects.all_stored else notice("not_stored")
        refusal = "" if effects.all_started else notice("not_started")
        mishap = notice("call_failed") if any(use.has_failed for use in answer.calls) else ""
        text = _joined("\n\n", turn.reply, turn.ask, warning, refusal, mishap)
        if text and not self._capture(message, "assistant", text) and not warning:
            text += f"\n\n{notice('not_stored')}"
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

    def _compose(
        self,
        message: Message,
        pad: Scratchpad,
        conversation: Conversation,
        memories: list[str],
        uses_tool_loop: bool,
    ) -> Prompt:
        world = self._world
        notes = NoteFile.running_memory(self._board, message.space, world.options).load()
        has_card = self._board.card is not None and not world.has_lost_card()
        budget = MemoryConfig.load(world.settings).prompt_budget
        inputs = PromptInputs(
            directive=world.directive(),
            running_memory=notes.text,
            bulletin=world.bulletin() if message.space == OWNER_SPACE else "",
            has_card=has_card,
            has_network=self._board.network.is_up,
            has_telegram=bool(world.settings.get("tgToken")),
            uses_tool_loop=uses_tool_loop,
            tools=world.tools.manifest(message.origin),
            sessions=session_digest(world.jobs, message.space),
            scratchpad=pad if message.space == OWNER_SPACE else None,
            memories=memories,
            summary=conversation.summary.text,
            conversation=conversation.lines(budget),
            budget=budget,
        )
        return compose_prompt(inputs)

    def _compose_input(self, message: Message) -> str:
        feedback, now = self._feedback.get(message.space), self._world.calendar.now()
        return (
            (f"[MEMORY RESULTS]\n{feedback}\n" if feedback else "")
            + (f"[NOW] {format_time(now)}\n" if now else "")
            + f"[CHANNEL] {message.channel}\n{_request_of(message)}"
        )

    def _capture(self, message: Message, role: str, text: str) -> bool:
        now = self._world.calendar.now() or 0
        blob = message.blob if role == "user" else ""
        entry = Entry(message.chat, role, "message", text, now, message.ref, blob=blob)
        return self._world.history.append(entry) or not self._world.history.on_flash.has_room
