"""Nimbus as a `Firmware`: provisioning, and what the bench asks of its console."""

import json
import re
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from typing import Any, cast

from nimbus_emu.bench.changes import renamed_keys
from nimbus_emu.bench.firmware import Firmware
from nimbus_emu.bench.rig import CONSOLE_TIMEOUT, HTTP_TIMEOUT, Rig
from nimbus_emu.console.monitor import Boot
from nimbus_emu.errors import BadInput, CheckFailed, Location
from nimbus_emu.language.step import Step
from nimbus_emu.language.values import SECOND
from nimbus_emu.nimbus.board_console import restart_board
from nimbus_emu.nimbus.clocks import without_time_of_day
from nimbus_emu.nimbus.consultation import Turn
from nimbus_emu.nimbus.fallbacks import unasked_fallbacks
from nimbus_emu.nimbus.holdings import NimbusHoldings, wait_for_sub_agents
from nimbus_emu.nimbus.log import READY_LINE, NimbusBoot, NimbusMonitor
from nimbus_emu.nimbus.plain_requests import PATIENCE
from nimbus_emu.nimbus.playback import Playback
from nimbus_emu.nimbus.recording import Exchange
from nimbus_emu.nimbus.rig import NimbusRig
from nimbus_emu.nimbus.scenario import Scenario
from nimbus_emu.nimbus.services import custom
from nimbus_emu.nimbus.stand_ins import HOSTS, SECRETS, Services, embedder_named, web_token
from nimbus_emu.nimbus.tool_calls import post_call
from nimbus_emu.nimbus.turn_result import TurnResult
from nimbus_emu.plugins import Project
from nimbus_emu.services.telegram.people import allowed_chats
from nimbus_emu.targets.base import Capability, Dialect, Hardware
from nimbus_emu.wire.http import Request, Response
from nimbus_emu.wire.timers import Timers

# The whole mask: heap and stack figures, and clocks. docs/reference/diff.md lists it too.
MASKED_KEYS = frozenset(
    {"heap", "heapMin", "heapTotal", "psramFree", "intFree", "intLargest"}
    | {"pollStackMin", "asyncStackMin", "uptime", "now", "durationMs"}
)
SETTING_PREFIXES = {
    "openai": "oai",
    "anthropic": "ant",
    "mistral": "mist",
    "custom": "cust",
    "telegram": "tg",
}
_PASSING_FACT = "Zyxt qwop vlurk"
_UPKEEP_TIMEOUT = 600 * SECOND
_FIGURE = re.compile(r" ([\w.]+)=([0-9]+)(?= |$)")


class NimbusFirmware(Firmware):
    NAME, SCENARIO, MASKED_KEYS = "nimbus", Scenario, MASKED_KEYS
    HAS_TURNS = True
    PLACE_NAMES = {
        r"\w+ body\.(instructions|system|messages\[\]\.content)": "the prompt",
        r"\w+ body\.input": "the input",
        r"\w+ body\.(text\.format|response_format\.json_schema)\.schema": "the turn schema",
        r"turns replies\[\]|telegram text": "the reply",
    }
    OUT_OF_MEMORY = "operator new failed|no memory for|out of memory"
    HEALTH_STEP = {"turn": {"say": "Are you still there?", "llm": {"reply": "Yes."}}}
    UNKNOWN_LINE, REFUSED_LINE, HEAP_FLOOR = "ERR unknown ", "ERR ", 4096
    # A breaker of the cortex stays open for five minutes.
    RECOVERY_US = 310 * SECOND
    TEST_HOOKS = ("core/app/ballast.cpp",)
    KNOWN_STORES = (
        "(card:/mem|flash:/data)/(vectors|archive|episodic|chat|files|skills|waiting|blobs)[./].*",
        "flash:/data/notes/owner[.].*",
        "nvs:nimbus/(scratchpad|memcfg|sysPrompt|tgAllow|embedding|deviceConfig|cortex.*)",
        # These can be made again from the above, or only say how far its work has come.
        "flash:/data/(summaries/|bulletin[.]|jobs[.]|[a-z]+[.]audio).*",
        # Keys are never shown again, and the addresses are the harness's own.
        "nvs:nimbus/([a-z]+(Key|Token|Base|Dial)|staSsid|staPass|caCert|options)",
        "nvs:nimbus/(format|webTok|next[A-Z].*|upkeepDay|tgOffset|tgAttempt|tgMoved|antAgent|antEnvironment)",
    )
    rig: NimbusRig

    def __init__(self, rig: Rig, hardware: Hardware) -> None:
        super().__init__(rig, hardware)
        self.device, self.services = self.rig.device, self.rig.services
        self.is_provisioned = self.may_provision = (
            Capability.PROVISIONING in rig.backend.capabilities
        )
        self._is_virtual = Capability.VIRTUAL_TIME in rig.backend.capabilities
        self.services.context.embedder = embedder_named(self.device.embedder)
        self.services.context.is_current = Capability.CURRENT_PORT in rig.backend.capabilities
        first_provider = self.services.providers[self.device.provider[0]]
        self.services.aliases["provider"] = first_provider.TURN_ENDPOINT
        self._playback = Playback(self.rig, ())
        # Told of each turn that has passed its own checks.
        self.on_turn: Callable[[Turn, TurnResult, Location], None] | None = None
        self.token = ""
        # What a resumed state held before this run.
        self.earlier_settings: dict[str, str] = {}
        if self.may_provision:
            self._bench_settings = self._connect_stand_ins()
            # A copy gets the scenario's settings, even when it is kept afterwards.
            is_resumed = hardware.state_dir is not None and hardware.start_from is None
            self._install(web_token(hardware.seed), is_resumed)

    @classmethod
    def dialect(cls) -> Dialect:
        return Dialect(ready=READY_LINE, restart_board=restart_board)

    @classmethod
    def new_monitor(cls, dialect: Dialect) -> NimbusMonitor:
        return NimbusMonitor(dialect.ready)

    @classmethod
    def new_network(cls, timers: Timers, date: Callable[[], int], keeps_traffic: bool) -> Services:
        return Services(timers, date, keeps_traffic)

    @classmethod
    def without_time_of_day(cls, text: str) -> str:
        return without_time_of_day(text)

    def on_ready(self) -> None:
        # Emulated devices have no time server, so the harness is theirs.
        if self.may_provision and self.rig.date_at_zero is not None:
            self.rig.send_line(f"CLOCK {self.rig.date()}")

    def wait_until_started(self) -> None:
        """Until the first long poll is open."""
        if self.is_provisioned:
            self.rig.timeline.wait(
                self._is_first_poll_decided, (3 if self._is_virtual else 20) * SECOND
            )

    def check_first_boot(self) -> None:
        for line in self.rig.monitor.lines:
            if out_of_reach := line.text.partition(" ballast: ")[2]:
                raise BadInput(out_of_reach)

    def wait_until_idle(self) -> None:
        self.rig.command("SYNC", "SYNCED", "ERR ", timeout_us=_UPKEEP_TIMEOUT)

    def wait_for_long_work(self) -> None:
        # A step may have changed the token, and a web reply is held until it is fetched.
        self.token = ""
        self.rig.request(Request("GET", "/api/chat", self.http_headers()))
        wait_for_sub_agents(self.rig)

    def check_alive(self) -> None:
        self.rig.command("PING", "PONG")

    def erase_settings(self) -> None:
        # The addresses stay, or the device would dial the real services.
        self.rig.target.write_settings(self._bench_settings, erase=True)
        self.is_provisioned, self.token = False, ""

    def provision(self) -> None:
        """Enters the keys again after a flash, as the owner would."""
        if self.is_provisioned:
            return
        body = json.dumps(self._owner_settings()).encode()
        response = self.rig.request(Request("POST", "/api/orch", self.http_headers(), body))
        if not response or response.status != 200:
            raise CheckFailed(f"provisioning failed: {response.text if response else 'no answer'}")
        self.is_provisioned = True

    def change_bot(self) -> None:
        self.services.telegram.change_bot()
        self.is_provisioned = False
        self.provision()

    def set_date(self, date: int) -> None:
        self.rig.command(f"CLOCK {date}", "CLOCK ")

    def http_headers(self, token: str | None = None) -> dict[str, str]:
        if token is None and not self.token:
            self.token = self.rig.command("WEBTOK?", "WEBTOK ").removeprefix("WEBTOK ")
        return {"x-nimbus-token": self.token if token is None else token}

    def note_answer(self, request: Request, response: Response, boot: Boot) -> None:
        is_taken = (request.method, response.status) == ("POST", 200)
        if is_taken and request.path in ("/api/chat", "/api/voice"):
            cast(NimbusBoot, boot).queued["web"] += 1

    def is_at_work(self) -> bool:
        boot = self.rig.monitor.boot
        return boot.is_ready and any(
            count > len(boot.ended[chat]) for chat, count in boot.queued.items()
        )

    def patience_us(self, request: Request) -> int:
        asks_providers = request.path in ("/chat", "/chat/stream")
        return PATIENCE * len(self.device.provider) if asks_providers else HTTP_TIMEOUT

    def glance_at_figures(self) -> dict[str, int]:
        with suppress(CheckFailed):
            return self.read_figures(1 if self._is_virtual else SECOND)
        return {}

    def read_figures(self, timeout_us: int = CONSOLE_TIMEOUT) -> dict[str, int]:
        line = self.rig.command("STATUS", "STATUS ", timeout_us=timeout_us)
        return {name: int(value) for name, value in _FIGURE.findall(line)}

    def read_stored(self, steps: Sequence[Step]) -> NimbusHoldings:
        return NimbusHoldings.read(
            self.rig, sorted({step.chat.session for step in steps if step.chat})
        )

    def touch_stores(self) -> None:
        # In a full store the fact would displace another.
        held = re.search(" vec=([0-9]+)/([0-9]+)", self.rig.command("STATUS", "STATUS "))
        if held and int(held[1]) < int(held[2]):
            post_call(self.rig, "memory.write", {"content": _PASSING_FACT})
            post_call(self.rig, "memory.pin", {"content": _PASSING_FACT, "action": "delete"})

    def accept_names_of(self, other: Project) -> None:
        own, theirs = (each.data("turn_schema.json") for each in (self.rig.backend.project, other))
        self.services.scripts.own_names = dict(renamed_keys(theirs, own))

    def floors(self) -> dict[str, int]:
        return {"turn_floor": self.device.options.turn_floor} if self.may_provision else {}

    def play_back(self, recording: Sequence[Exchange]) -> dict[int, Any]:
        self._playback = Playback(self.rig, recording)
        return self._playback.answered

    def watch(self) -> None:
        self._playback.check()

    def finish(self, verbs: set[str]) -> Iterable[str]:
        self._playback.finish()
        return (
            unasked_fallbacks(self.rig.monitor.lines, self.device, "card" in verbs)
            if self.may_provision
            else ()
        )

    def _is_first_poll_decided(self) -> bool:
        if self.services.telegram.has_listener:
            return True
        # In virtual time the wait costs nothing, and scenarios count on its length.
        has_no_bot = self.device.settings.get("tgToken") == ""
        return not self._is_virtual and (has_no_bot or self.rig.monitor.boot.has_failed_poll)

    def _connect_stand_ins(self) -> dict[str, str]:
        device = self.device
        heap = {"free_heap": device.free_heap, "largest_block": device.largest_block}
        options = {
            **device.options.model_dump(exclude_unset=True),
            **heap,
            **self.rig.target.firmware_options(),
        }
        settings = {"options": json.dumps(options), "caCert": self.rig.target.authority_pem()}
        for service, prefix in SETTING_PREFIXES.items():
            host = HOSTS[service]
            settings[f"{prefix}Base"] = f"https://{host}"
            settings[f"{prefix}Dial"] = self.rig.addresses[service]
        return settings

    def _owner_settings(self) -> dict[str, str]:
        chats = allowed_chats(self.device.allow, self.device.groups)
        return {
            **{
                f"{SETTING_PREFIXES[name]}Key": SECRETS[name]
                for name in SETTING_PREFIXES
                if name in self.services.providers
            },
            "custModel": custom.MODEL,
            "provPrio": ",".join(self.device.provider),
            "tgToken": self.services.telegram.token,
            "tgAllow": ",".join(map(str, chats)),
            "mcpOn": "1",
            **self.device.settings,
        }

    def _install(self, token: str, keeps_choices: bool) -> None:
        stored = self.rig.target.read_settings()
        self.earlier_settings = stored if keeps_choices else {}
        defaults = {**self._owner_settings(), "webTok": token}
        kept = {name: self.earlier_settings.get(name, value) for name, value in defaults.items()}
        settings = {**self._bench_settings, **kept, **self.device.settings}
        self.token = settings["webTok"]
        self.rig.target.write_settings(settings)
        # An earlier run's offset would confirm new messages unseen.
        offset = stored.get("tgOffset", "").partition(":")[2]
        if offset.isdecimal():
            self.services.telegram.next_update_id = int(offset) + 1
