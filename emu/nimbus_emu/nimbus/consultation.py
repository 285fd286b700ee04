"""What a turn can carry, and what it can expect. The docstrings become editors' hints."""

import re
from typing import Annotated, Any, Literal, Self

from pydantic import AfterValidator, BeforeValidator, Field, model_validator

from nimbus_emu.language.expect import Expect
from nimbus_emu.language.expectations import (
    ExpectedNumber,
    ExpectedText,
    ExpectedTexts,
    SnapshotOrData,
    SnapshotOrText,
)
from nimbus_emu.language.typed_text import fitted
from nimbus_emu.language.values import Duration, Node, Text, as_list, problem
from nimbus_emu.nimbus.during import TimedStep
from nimbus_emu.nimbus.services.provider import AudioSize, Speech
from nimbus_emu.nimbus.tool_names import as_on_the_wire
from nimbus_emu.nimbus.typed_answers import scripted_answer, with_fitted_tools
from nimbus_emu.plugins import Project, current_project
from nimbus_emu.services.telegram.messages import Media
from nimbus_emu.services.telegram.people import OWNER

TELEGRAM_TEXT_MAX = Project().limit("telegram_text")
ANY = "any"
Outcome = Literal[
    "ok", "low_heap", "no_key", "provider_failed", "bad_turn", "not_stored", "not_heard", "command",
    "ignored", "skipped", "busy", "lost", "unanswered", "any",
]  # fmt: skip
ExpectedTurn = Annotated[
    SnapshotOrData,
    AfterValidator(lambda value: fitted(value, current_project().data("turn_schema.json"))),
]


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
    tools: Annotated[ExpectedTexts, AfterValidator(as_on_the_wire)] = None
    """The tools that the last request offered, in either spelling."""
    tool_results: ExpectedTexts = None
    """What the device answered to the turn's tool calls."""
    providers: ExpectedTexts = None
    """Which provider was asked, call by call."""
    outcome: Outcome | None = None
    """How the turn ended. `any` allows it to fail."""


class Consultation(Node):
    llm: Annotated[
        list[Annotated[dict[str, Any], AfterValidator(scripted_answer)]],
        BeforeValidator(as_list, json_schema_input_type=dict[str, Any] | list[dict[str, Any]]),
    ] = []
    """The `orch_turn` that the provider answers. Omitted fields are empty, and it must fit the
    schema that the device sent. A list scripts several calls, and a retried call gets the same
    answer. `tools: [{name, args}]` makes an answer a round of tool calls, `refusal: TEXT` a
    refusal, and `cut_off: true` incomplete. Without `llm` the provider echoes."""
    llm_raw: Annotated[
        list[Text], BeforeValidator(as_list, json_schema_input_type=str | list[str])
    ] = []
    """The provider's exact text, unchecked."""
    delay: Duration = 0
    """How long the provider takes."""
    summary: Text | None = None
    """What the provider answers when it is next asked to summarise a conversation."""
    during: list[TimedStep] = []
    """Steps that run while the turn is in flight. Each has a `when`, an `at`, or both. One whose
    moment never comes fails the turn."""
    expect: TurnExpect = Field(default_factory=TurnExpect)
    """What must happen."""

    @model_validator(mode="after")
    def _check_answers(self) -> Self:
        if self.llm and self.llm_raw:
            raise problem("give `llm` or `llm_raw`, not both", "llm_raw")
        # A step that checks the results sees a wrong type refused, and may send it on purpose.
        if not self.expect.has("tool_results"):
            self.llm[:] = map(with_fitted_tools, self.llm)
        return self


class Turn(Consultation):
    say: Text = ""
    """The user's message. With `media` it is the caption, and may be left out."""
    via: Literal["telegram", "serial", "web"] = "telegram"
    """The channel on which the message arrives."""
    sender: Text = Field(OWNER, alias="from")
    """A name or a chat id. Only the owner and those in `device.allow` are answered."""
    media: Media | None = None
    """What the Telegram message carries."""
    edited: bool = False
    """Sends it as an edit of the last message that a person posted in the chat. If the bot's
    `allowed_updates` drops edits, the turn ends as `ignored`."""
    group: Text | None = None
    """Posts it in this group, by name or id. The group is answered if `device.allow` lists it."""
    topic: int | None = Field(None, ge=1)
    """Posts it in this topic of a forum. Only a reply in the same topic counts."""
    quote: Text | None = None
    """Sends it as a reply to a message with this text."""
    rich: list[dict[str, Any]] | None = None
    """Sends these blocks as a `rich_message`. `say` is the text that they should be read as."""
    transcript: Text = ""
    """What is said in a voice note."""
    media_size: AudioSize = 2000
    """The size of a voice note. With `via: web` it goes as raw samples."""
    speech: Speech | None = None
    """What the provider's next piece of speech is like."""

    @property
    def words(self) -> str:
        """As the provider should get them."""
        return "\n".join(filter(None, (self.say, self.transcript.strip(" \t\r\n"))))

    @model_validator(mode="after")
    def _check(self) -> Self:
        if not self.has("say") and not self.media:
            raise problem("`say` is missing", "say")
        for key in ("media", "edited", "group", "topic", "quote", "rich"):
            is_microphone = (self.via, key, self.media) == ("web", "media", "voice")
            if self.via != "telegram" and getattr(self, key) and not is_microphone:
                raise problem(f"`{key}` needs `via: telegram`", key)
        if self.rich and self.media:
            raise problem("a rich message has no `media`", "rich")
        if self.transcript and self.media != "voice":
            raise problem("`transcript` needs `media: voice`", "transcript")
        if self.via == "web" and self.media and self.say:
            raise problem("a recording on the web has no caption; use `transcript`", "say")
        if self.group is not None and not self.group.strip("-0 "):
            raise problem("`group` needs a name, or an id other than 0", "group")
        if not self.say.strip() and not self.media:
            raise problem("`say` is empty; put text that starts with # in quotes", "say")
        if self.via != "telegram" and self.sender != OWNER:
            raise problem(
                "`from` needs `via: telegram`: serial and the web are the owner's", "from"
            )
        if self.via == "telegram" and not self.rich and len(self.say) > TELEGRAM_TEXT_MAX:
            raise problem(f"Telegram takes at most {TELEGRAM_TEXT_MAX} characters", "say")
        most = current_project().limit("console_line") - len("TURN ")
        fits = len(self.say.encode()) <= most and not re.search("[\r\n]", self.say.strip())
        if self.via == "serial" and not fits:
            raise problem(f"the console takes one line of at most {most} bytes", "say")
        return self
