"""A provisioned device with its stand-ins: what every command and scenario works on."""

import json
from collections.abc import Callable
from contextlib import ExitStack
from typing import Self

from nimbus_emu.errors import CheckFailed
from nimbus_emu.runner.monitor import Monitor
from nimbus_emu.runner.timeline import Timeline
from nimbus_emu.runner.transcript import Transcript
from nimbus_emu.scenario.document import Device
from nimbus_emu.scenario.values import SECOND, ClockChange
from nimbus_emu.standins import custom, services
from nimbus_emu.standins.services import Services
from nimbus_emu.targets.base import Backend, Capability, Hardware, Route
from nimbus_emu.wire.http import ClientCall, Request, Response

_SETTING_PREFIXES = {
    "openai": "oai",
    "anthropic": "ant",
    "mistral": "mist",
    "custom": "cust",
    "telegram": "tg",
}
_BOOT_TIMEOUT = 90 * SECOND
_UPKEEP_TIMEOUT = 600 * SECOND
_CONSOLE_TIMEOUT = 10 * SECOND
# Longer than a write's wait for the turn task plus its own work.
_HTTP_TIMEOUT = 90 * SECOND


class Bench:
    def __init__(
        self, backend: Backend, device: Device, hardware: Hardware, keeps_traffic: bool = False
    ) -> None:
        self.device, self.dialect = device, backend.dialect
        self.is_provisioned = self.may_provision = Capability.PROVISIONING in backend.capabilities
        self._is_virtual = Capability.VIRTUAL_TIME in backend.capabilities
        self._first_poll_timeout = (3 if self._is_virtual else 20) * SECOND
        self.transcript: Transcript | None = None
        self.target = backend.create(hardware)
        with ExitStack() as on_failure:
            on_failure.callback(self.target.close)
            self.monitor = Monitor(backend.dialect.ready)
            self.timeline = Timeline(self.target)
            self.services = Services(self.timeline.timers, self.date, keeps_traffic)
            self.services.openai.embedder = services.embedder_named(device.embedder)
            self.target.on_serial = self._on_serial
            self.target.on_power_cut = self.monitor.expect_reset
            self._date_at_zero = device.clock
            self._clocked_boot: object = None
            self._provision_lines = list(backend.dialect.provision)
            self.token = ""
            self.bad_routes: set[str] = set()
            if self.may_provision:
                self._bench_settings = self._connect_stand_ins()
                # A copy gets the scenario's settings, even when it is kept afterwards.
                is_resumed = hardware.state_dir is not None and hardware.start_from is None
                self._install(services.web_token(hardware.seed), is_resumed)
            on_failure.pop_all()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *error: object) -> None:
        try:
            self.timeline.cancel_side_tasks()
        finally:
            self.target.close()

    def date(self) -> int:
        return (self._date_at_zero or 0) + self.target.now_us // SECOND

    def power_on(self) -> None:
        self.monitor.expect_reset()
        self.target.power_on()

    def wait_until_ready(self) -> bool:
        """False when the device stays silent or keeps resetting."""
        monitor, known = self.monitor, len(self.monitor.crashes)

        def is_decided() -> bool:
            new_kinds = (crash.kind for crash in monitor.crashes[known:])
            return (monitor.boot.is_ready and not monitor.is_panicking) or "boot_loop" in new_kinds

        self.timeline.wait(is_decided, _BOOT_TIMEOUT)
        if monitor.boot.is_ready and self.is_provisioned:
            # Steps then start from the same state: the first long poll is open.
            self.timeline.wait(self._is_first_poll_decided, self._first_poll_timeout)
        return monitor.boot.is_ready

    def start(self) -> None:
        self.power_on()
        if not self.wait_until_ready():
            raise CheckFailed(f"the device did not boot:\n{self.monitor.text_since(-20)}")

    def reboot(self, kind: str) -> None:
        """Returns once the reset has happened."""
        boot = self.monitor.boot
        if kind == "soft":
            self.monitor.allow_reset()
            self.send_line(self.dialect.reboot or "")
            if not self.timeline.wait(lambda: self.monitor.boot is not boot, _CONSOLE_TIMEOUT):
                raise CheckFailed(f"the device did not restart on {self.dialect.reboot}")
            return
        self.target.power_off()
        if kind == "flash":
            # The addresses stay, or the device would dial the real services.
            self.target.write_settings(self._bench_settings, erase=True)
            self.is_provisioned, self.token = False, ""
        self.power_on()

    def provision(self) -> None:
        """Enters the keys again after a flash, as the owner would."""
        if self.is_provisioned:
            return
        body = json.dumps(self._owner_settings()).encode()
        response = self.request(Request("POST", "/api/orch", self.authorisation(), body))
        if not response or response.status != 200:
            raise CheckFailed(f"provisioning failed: {response.text if response else 'no answer'}")
        self.is_provisioned = True

    def change_bot(self) -> None:
        self.services.telegram.change_bot()
        self.is_provisioned = False
        self.provision()

    def change_clock(self, change: ClockChange) -> None:
        if change.is_relative and self._date_at_zero is None:
            raise CheckFailed("the clock is unset, so it cannot jump; give a date")
        date = change.seconds + (self.date() if change.is_relative else 0)
        self._date_at_zero = date - self.target.now_us // SECOND
        self.command(f"CLOCK {date}", "CLOCK ")

    def change_route(self, name: str, route: Route) -> None:
        self.target.change_route(services.HOSTS[name], route)
        self.bad_routes.discard(name)
        if route != "up":
            self.bad_routes.add(name)
            self.services.hang_up(name)

    def wait_for_upkeep(self) -> None:
        """Returns once the turn task has done what was due."""
        self.command("SYNC", "SYNCED", "ERR ", timeout_us=_UPKEEP_TIMEOUT)

    def send_line(self, line: str) -> None:
        self.target.write_serial(line.encode() + b"\n")

    def command(self, line: str, *answers: str, timeout_us: int = _CONSOLE_TIMEOUT) -> str:
        """Sends a console line and returns the first line that starts like one of `answers`."""
        lines, start = self.monitor.lines, len(self.monitor.lines)

        def answer() -> str:
            return next((new.text for new in lines[start:] if new.text.startswith(answers)), "")

        self.send_line(line)
        if not self.timeline.wait(answer, timeout_us):
            raise CheckFailed(f"the console did not answer {line.partition(' ')[0]}")
        return answer()

    def authorisation(self) -> dict[str, str]:
        if not self.dialect.is_nimbus:
            return {}
        if not self.token:
            self.token = self.command("WEBTOK?", "WEBTOK ").removeprefix("WEBTOK ")
        return {"x-nimbus-token": self.token}

    def request(
        self,
        request: Request,
        timeout_us: int = _HTTP_TIMEOUT,
        has_enough: Callable[[Response], bool] = lambda _: False,
    ) -> Response | None:
        """None when the device refuses, drops or never answers the connection."""
        request.headers = {"host": "nimbus.local", "connection": "close", **request.headers}
        call, boot = ClientCall(), self.monitor.boot
        link = self.target.connect(call)
        link.send(request.to_bytes())
        self.timeline.wait(
            lambda: call.is_over or self.monitor.boot is not boot or has_enough(call.so_far),
            timeout_us,
        )
        link.close()
        response = call.so_far if has_enough(call.so_far) else call.response
        is_taken = response and (request.method, response.status) == ("POST", 200)
        if is_taken and request.path in ("/api/chat", "/api/voice"):
            boot.queued["web"] += 1
        answer = {"status": response.status, "body": response.data} if response else None
        self.services.ledger.record(
            "http", {"request": f"{request.method} {request.target}", "answer": answer}
        )
        return response

    def _is_first_poll_decided(self) -> bool:
        if self.services.telegram.has_listener:
            return True
        # In virtual time the wait costs nothing, and scenarios count on its length.
        has_no_bot = self.device.settings.get("tgToken") == ""
        return not self._is_virtual and (has_no_bot or self.monitor.boot.has_failed_poll)

    def _on_serial(self, data: bytes) -> None:
        self.monitor.feed(data, self.target.now_us)
        boot = self.monitor.boot
        # Emulated devices have no time server, so the harness is theirs.
        if boot.is_ready and boot is not self._clocked_boot:
            self._clocked_boot = boot
            while self._provision_lines:
                self.send_line(self._provision_lines.pop(0))
            if self.may_provision and self._date_at_zero is not None:
                self.send_line(f"CLOCK {self.date()}")

    def _connect_stand_ins(self) -> dict[str, str]:
        device, stand_ins = self.device, self.services
        heap = {"free_heap": device.free_heap, "largest_block": device.largest_block}
        options = {
            **device.options.model_dump(exclude_unset=True),
            **heap,
            **self.target.firmware_options(),
        }
        settings = {"options": json.dumps(options), "caCert": self.target.authority_pem()}
        for service, prefix in _SETTING_PREFIXES.items():
            host = services.HOSTS[service]
            settings[f"{prefix}Base"] = f"https://{host}"
            settings[f"{prefix}Dial"] = self.target.expose(host, stand_ins.acceptor(service))
        return settings

    def _owner_settings(self) -> dict[str, str]:
        chats = services.allowed_chats(self.device.allow, self.device.groups)
        return {
            **{
                f"{_SETTING_PREFIXES[name]}Key": services.SECRETS[name]
                for name in self.services.providers
            },
            "custModel": custom.MODEL,
            "provPrio": ",".join(self.device.provider),
            "tgToken": self.services.telegram.token,
            "tgAllow": ",".join(map(str, chats)),
            "mcpOn": "1",
            **self.device.settings,
        }

    def _install(self, token: str, keeps_choices: bool) -> None:
        stored = self.target.read_settings()
        settings = {**self._bench_settings, **self._owner_settings(), "webTok": token}
        for name in stored.keys() & {"tgAllow", "mcpOn", "webTok"} if keeps_choices else ():
            settings[name] = stored[name]
        self.token = settings["webTok"]
        self.target.write_settings(settings)
        # An earlier run's offset would confirm new messages unseen.
        offset = stored.get("tgOffset", "").partition(":")[2]
        if offset.isdecimal():
            self.services.telegram.next_update_id = int(offset) + 1
