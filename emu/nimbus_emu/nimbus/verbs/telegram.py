"""`telegram`, and `expect.sent`."""

import json
import re
from typing import Annotated, Any, Literal, Self, cast

from pydantic import AfterValidator, PlainValidator, model_validator

from nimbus_emu.bench.bench import Bench
from nimbus_emu.bench.verb import Check
from nimbus_emu.errors import CheckFailed, Location
from nimbus_emu.language.expectations import ExpectedData
from nimbus_emu.language.typed_text import fitted
from nimbus_emu.language.values import Node, Text, problem
from nimbus_emu.nimbus.firmware import NimbusFirmware
from nimbus_emu.nimbus.plain_requests import PATIENCE
from nimbus_emu.nimbus.rig import NimbusVerb
from nimbus_emu.services.telegram.bot_api import Telegram, Update
from nimbus_emu.services.telegram.messages import Party
from nimbus_emu.services.telegram.people import group_id_of
from nimbus_emu.targets.base import Capability

SENT = {"items": {"properties": {"text": {"type": "string"}, "name": {"type": "string"}}}}
ExpectedSent = Annotated[ExpectedData, AfterValidator(lambda value: fitted(value, SENT))]


class Event(Node):
    update: dict[str, Any] | Text | None = None
    """Any update without its `update_id`: as data, or as the text of a JSON object."""
    migrate: Text | None = None
    """A group that becomes a supergroup, with a new id."""
    announced: bool = True
    """With `migrate`: false if the bot misses the two service messages."""

    @model_validator(mode="after")
    def _check(self) -> Self:
        if (self.update is None) == (self.migrate is None):
            raise problem("give an `update`, or a group to `migrate`")
        if self.update is not None and not re.fullmatch(r'\{\s*".*\}', self.json_text, re.DOTALL):
            raise problem("an update is a JSON object with at least one member", "update")
        return self

    @property
    def json_text(self) -> str:
        return self.update.strip() if isinstance(self.update, str) else json.dumps(self.update)


_WORDS = ("new_token", "rival", "webhook", "no_webhook")


def _word_or_event(value: Any) -> str | Event:
    if isinstance(value, dict):
        return Event.model_validate(value)
    if value not in _WORDS:
        raise problem(f"expected {', '.join(_WORDS)}, {{update: …}} or {{migrate: …}}")
    return str(value)


class TelegramVerb(NimbusVerb):
    """Makes something happen at Telegram. `new_token` moves the device to another bot, `rival`
    makes another program poll, and `webhook` and `no_webhook` set and remove a webhook."""

    NAME = "telegram"
    BODY = Annotated[
        str | Event, PlainValidator(_word_or_event, json_schema_input_type=Literal[_WORDS] | Event)
    ]
    NEEDS = (*NimbusVerb.NEEDS, Capability.HTTP)

    def run(self, body: str | Event, at: Location) -> None:
        telegram = self.bench.services.telegram
        match body:
            case Event(migrate=str(name)):
                self._await(telegram.migrate(Party(group_id_of(name), name), body.announced), at)
            case Event():
                self._await([telegram.post_raw(body.json_text[1:-1])], at)
            case "new_token":
                cast(NimbusFirmware, self.bench.firmware).change_bot()
            case "rival":
                telegram.poll_as_rival()
            case _:
                telegram.set_webhook(body == "webhook")

    def _await(self, updates: list[Update], at: Location) -> None:
        if not self.bench.timeline.wait(
            lambda: all(each.is_confirmed for each in updates), PATIENCE
        ):
            raise CheckFailed(
                "the device never confirmed this update, so it reads no later one", at
            )


class SentCheck(Check):
    """All that Telegram took in the step: {to, kind, text, topic}; for a file {name, bytes}."""

    NAME = "sent"
    BODY = ExpectedSent

    def __init__(self, bench: Bench) -> None:
        self._telegram = cast(Telegram, bench.services.by_name[Telegram.NAME])
        self._earlier = self._telegram.delivery_count

    def actual(self) -> list[dict[str, Any]]:
        return self._telegram.deliveries_since(self._earlier)
