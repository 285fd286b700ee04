"""`telegram`, and `expect.sent`."""

from typing import Annotated, Any, Literal, cast

from pydantic import AfterValidator

from nimbus_emu.bench.bench import Bench
from nimbus_emu.bench.verb import Check
from nimbus_emu.errors import Location
from nimbus_emu.language.expectations import ExpectedData
from nimbus_emu.language.typed_text import fitted
from nimbus_emu.nimbus.firmware import NimbusFirmware
from nimbus_emu.nimbus.rig import NimbusVerb
from nimbus_emu.services.telegram.bot_api import Telegram
from nimbus_emu.targets.base import Capability

SENT = {"items": {"properties": {"text": {"type": "string"}, "name": {"type": "string"}}}}
ExpectedSent = Annotated[ExpectedData, AfterValidator(lambda value: fitted(value, SENT))]


class TelegramVerb(NimbusVerb):
    """The owner moves the device to another bot, or another program polls with its token."""

    NAME, BODY = "telegram", Literal["new_token", "rival"]
    NEEDS = (*NimbusVerb.NEEDS, Capability.HTTP)

    def run(self, body: str, at: Location) -> None:
        if body == "new_token":
            cast(NimbusFirmware, self.bench.firmware).change_bot()
        else:
            self.bench.services.telegram.poll_as_rival()


class SentCheck(Check):
    """All that Telegram took during the step: {to, kind, text}, and for a file {name, bytes}."""

    NAME = "sent"
    BODY = ExpectedSent

    def __init__(self, bench: Bench) -> None:
        self._telegram = cast(Telegram, bench.services.by_name[Telegram.NAME])
        self._earlier = self._telegram.delivery_count

    def actual(self) -> list[dict[str, Any]]:
        return self._telegram.deliveries_since(self._earlier)
