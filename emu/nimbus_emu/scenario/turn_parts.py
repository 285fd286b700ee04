"""What a turn can carry, and what it can expect."""

from typing import Annotated, Literal

from pydantic import Field

from nimbus_emu.scenario.expectations import (
    ExpectedNumber,
    ExpectedText,
    ExpectedTexts,
    ExpectedTurn,
    SnapshotOrData,
    SnapshotOrText,
)
from nimbus_emu.scenario.step_basics import Expect
from nimbus_emu.scenario.values import Node, Size

TELEGRAM_TEXT_MAX = 4096

Media = Literal["voice", "photo", "sticker", "document", "video", "audio"]
AudioSize = Annotated[Size, Field(le=25_000_000)]
Outcome = Literal[
    "ok", "low_heap", "no_key", "provider_failed", "bad_turn", "not_stored", "not_heard", "command",
    "ignored", "skipped", "busy", "lost", "unanswered",
]  # fmt: skip


class TurnExpect(Expect):
    reply: ExpectedText = None
    """All the text that was delivered; null for none."""
    replies: ExpectedTexts = None
    """The delivered messages, one by one."""
    prompt: SnapshotOrText = None
    """The system prompt that the provider received."""
    input: SnapshotOrText = None
    """The input that the provider received."""
    request: SnapshotOrData = None
    """The body of the provider request."""
    turn: ExpectedTurn = None
    """The turn as the device parsed it, or {error: …}."""
    calls: ExpectedNumber = None
    """How many times the provider was asked for this turn."""
    embedded: ExpectedTexts = None
    """The texts that were sent to be embedded."""
    tools: ExpectedTexts = None
    """The tools that the last request offered, by their names on the wire."""
    tool_results: ExpectedTexts = None
    """What the device answered to the turn's tool calls."""
    providers: ExpectedTexts = None
    """Who was asked, call by call."""
    outcome: Outcome | None = None
    """How the turn ended."""


class Speech(Node):
    size: AudioSize = 2000
    format: Literal["mp3", "wav"] = "mp3"
    """`wav` is a provider that ignores the format that was asked for."""
