"""A device whose services may be real ones: what `serve` and `record` share."""

import json
import secrets
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from functools import partial
from typing import Any, cast, get_args

from nimbus_emu.bench.bench import Bench
from nimbus_emu.errors import BadInput, CheckFailed
from nimbus_emu.language.document import validate
from nimbus_emu.nimbus.device import Device, TurnProvider
from nimbus_emu.nimbus.firmware import NimbusFirmware
from nimbus_emu.nimbus.live_notes import is_placeholder, notes_on, settings_in
from nimbus_emu.nimbus.replay.upstream import Forwarder, Upstream
from nimbus_emu.nimbus.scenario import Scenario
from nimbus_emu.nimbus.server import Server
from nimbus_emu.nimbus.services import custom
from nimbus_emu.nimbus.stand_ins import BOT_TOKEN, HOSTS
from nimbus_emu.services.telegram.people import OWNER_CHAT
from nimbus_emu.targets.base import Backend, Hardware
from nimbus_emu.wire.http import Call, ClientCall, Handler, Request, Response

_EMBEDDING_ROUTE = "/api/mem/embedcfg"
_NO_MODEL = "--custom needs its model: --set custModel=NAME"


@dataclass(frozen=True)
class Wiring:
    """What the command line asks for."""

    upstreams: dict[str, Upstream]
    settings: dict[str, str]
    owner: int | None
    guests: tuple[int, ...]
    embedding_model: str | None
    # Where the custom host's embeddings are, if its chat is elsewhere.
    embedding_server: Upstream | None

    @property
    def hosts(self) -> dict[str, list[Any]]:
        return {name: [] for name in self.upstreams if name not in HOSTS}

    @property
    def real_services(self) -> set[str]:
        return {*self.upstreams, *(["custom"] if self.embedding_server else [])}

    @property
    def secrets(self) -> list[str]:
        return [each.secret for each in (*self.upstreams.values(), self.embedding_server) if each]

    @property
    def device_keys(self) -> dict[str, Any]:
        """As a scenario's `device` has them."""
        named = [name for name in get_args(TurnProvider) if name in self.upstreams]
        keys = {"provider": named, "settings": self.settings}
        return {key: value for key, value in keys.items() if value}

    @property
    def lacks_model(self) -> bool:
        return "custom" in self.upstreams and "custModel" not in self.settings

    def device(self, backend: Backend) -> Device:
        document = {"device": self.device_keys, "services": self.hosts, "steps": []}
        with backend.project.in_use():
            device = validate(Scenario, document).device
        settings = dict(device.settings)
        if self.owner or self.guests:
            settings["tgAllow"] = ",".join(map(str, [self.owner or OWNER_CHAT, *self.guests]))
        return device.model_copy(update={"clock": int(time.time()), "settings": settings})


class LiveDevice:
    def __init__(
        self, bench: Bench, server: Server, wiring: Wiring, say: Callable[[str], None]
    ) -> None:
        self.bench, self.server, self._wiring, self._say = bench, server, wiring, say
        self._forwarder, self._refused = Forwarder(), set[str]()
        self._upstreams = dict(wiring.upstreams)
        firmware = cast(NimbusFirmware, bench.firmware)
        self._earlier = firmware.earlier_settings
        if wiring.lacks_model and self._earlier.get("custModel", custom.MODEL) == custom.MODEL:
            raise BadInput(_NO_MODEL)
        # A real board shows no settings, and has a token of its own.
        is_new = not self.is_resumed and "webTok" in bench.target.read_settings()
        if wiring.real_services and is_new:
            # Anyone can work out the seed's token, and this one spends real keys.
            firmware.token = secrets.token_hex(12)
            bench.target.write_settings({"webTok": firmware.token})
        self._keep_owner()
        self._name_bot()
        self._forward()
        server.on_taken = lambda request: self._explain(settings_in(request))

    @property
    def is_resumed(self) -> bool:
        return bool(self._earlier)

    def start(self, may_change_embeddings: bool) -> None:
        self._explain(self._earlier | self._wiring.settings)
        self.bench.start()
        if self._wiring.embedding_model:
            self._choose_embeddings(self._wiring.embedding_model, may_change_embeddings)
        elif self._upstreams or self.is_resumed:
            self._explain_embeddings()

    def run(self, goes_on: Callable[[], bool] = lambda: True) -> None:
        def step() -> bool:
            for problem in self._forwarder.deliver():
                self._say(problem)
            for address in sorted({*self.bench.target.refused_connections()} - self._refused):
                self._refused.add(address)
                self._say(f"note: {address} is not contacted. Name it with --service HOST[=URL]")
            return goes_on()

        self.server.run(step)

    def _keep_owner(self) -> None:
        wiring, owner = self._wiring, self._earlier.get("tgAllow", "").partition(",")[0]
        if owner and wiring.guests and not wiring.owner:
            chats = ",".join(map(str, [owner, *wiring.guests]))
            self.bench.target.write_settings({"tgAllow": chats})

    def _name_bot(self) -> None:
        """The device keeps its offset by the bot's id. Another bot's would skip messages unread."""
        if not is_placeholder("telegram", self.bench.target.read_settings().get("tgToken", "")):
            return
        token = BOT_TOKEN
        if real := self._upstreams.get("telegram"):
            bot = real.secret.partition(":")[0]
            token = f"{bot}:{token.partition(':')[2]}" if bot.isdecimal() else token
            self._upstreams["telegram"] = replace(real, placeholder=token)
        self.bench.target.write_settings({"tgToken": token})

    def _forward(self) -> None:
        handlers = self.bench.services.handlers
        for service, upstream in self._upstreams.items():
            handlers[service] = partial(self._forwarder.forward, upstream)
        if embedder := self._wiring.embedding_server:
            handlers["custom"] = partial(self._split, embedder, handlers["custom"])

    def _split(self, embedder: Upstream, others: Handler, call: Call) -> None:
        if call.request.path.endswith("/embeddings"):
            self._forwarder.forward(embedder, call)
        else:
            others(call)

    def _explain(self, settings: dict[str, str]) -> None:
        for note in notes_on(settings, self._upstreams):
            self._say(f"note: {note}")

    def _explain_embeddings(self) -> None:
        used = self._embeddings()
        provider = used.get("provider", "openai")
        if provider not in self._upstreams and (self._upstreams or provider != "openai"):
            self._say(
                f"note: the stand-in for {provider} makes the embeddings, so facts are recalled "
                "by shared words. To recall by meaning, pass --embeddings MODEL[=URL]"
            )

    def _embeddings(self) -> dict[str, Any]:
        answer = self._ask(Request("GET", _EMBEDDING_ROUTE)).data
        return answer if isinstance(answer, dict) else {}

    def _choose_embeddings(self, model: str, may_change: bool) -> None:
        used, wanted = self._embeddings(), {"provider": "custom", "model": model}
        if wanted.items() <= used.items():
            return
        if not may_change:
            raise BadInput(
                f"the device does not embed with {model} yet. Choose it once with "
                "`serve --state DIR --embeddings …`, and pass the same state here"
            )
        body = json.dumps(wanted | {"reset": "1"}).encode()
        answer = self._ask(Request("POST", _EMBEDDING_ROUTE, body=body))
        if answer.status != 200:
            cause = answer.data.get("error") if isinstance(answer.data, dict) else answer.text
            raise BadInput(f"--embeddings {model}: {cause}")
        if count := used.get("vectors"):
            self._say(f"note: {count} stored fact(s) are embedded again with {model}")

    def _ask(self, request: Request) -> Response:
        """On the wall clock, because the bench's own requests would outrun a real server."""
        call, headers = ClientCall(), self.bench.authorisation()
        link = self.bench.target.connect(call)
        link.send(replace(request, headers=headers).to_bytes())
        self.run(lambda: not call.is_over)
        link.close()
        if not call.response:
            raise CheckFailed(f"the device did not answer {request.method} {request.path}")
        return call.response


@contextmanager
def live_device(
    backend: Backend, hardware: Hardware, wiring: Wiring, say: Callable[[str], None]
) -> Iterator[LiveDevice]:
    """Its power is still off."""
    if wiring.lacks_model and not hardware.state_dir:
        raise BadInput(_NO_MODEL)
    with (
        Bench(backend, wiring.device(backend), hardware, hosts=wiring.hosts) as bench,
        Server(bench, say) as server,
    ):
        yield LiveDevice(bench, server, wiring, say)
