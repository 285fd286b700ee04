"""A provisioned device with its stand-ins: what every command and scenario works on."""

from collections.abc import Callable
from contextlib import ExitStack
from functools import partial
from typing import TYPE_CHECKING, Any

from nimbus_emu.bench.firmware import Firmware
from nimbus_emu.bench.rig import CONSOLE_TIMEOUT, HTTP_TIMEOUT, Rig
from nimbus_emu.bench.transcript import Transcript
from nimbus_emu.bench.warnings import warn
from nimbus_emu.console.monitor import Boot
from nimbus_emu.errors import BadInput, CheckFailed, Location
from nimbus_emu.language.canned import Hosts
from nimbus_emu.language.document import BaseDevice, default_firmware
from nimbus_emu.language.expectations import is_matcher
from nimbus_emu.language.values import DATES, SECOND, ClockChange
from nimbus_emu.targets.base import Backend, Hardware
from nimbus_emu.wire.http import Request, Response

_BOOT_TIMEOUT = 90 * SECOND
_WORK_TIMEOUT = 600 * SECOND
# Time for a connection and its first request.
_AFTERMATH = 3 * SECOND


def firmware_of(backend: Backend) -> type[Firmware]:
    with backend.project.in_use():
        name = backend.dialect.firmware or default_firmware().NAME
    return backend.project.parts(Firmware)[name]


class Bench(Rig):
    """A rig together with the firmware on it. It owns the device's power, and closes the target.

    What is particular to one firmware belongs in `firmware`, and what a step does in its verb.
    """

    def __init__(
        self,
        backend: Backend,
        device: BaseDevice,
        hardware: Hardware,
        keeps_traffic: bool = False,
        hosts: Hosts | None = None,
    ) -> None:
        kind = firmware_of(backend)
        connect = partial(kind.new_network, keeps_traffic=keeps_traffic)
        super().__init__(
            backend, device, hardware, kind.new_monitor(backend.dialect), connect, hosts or {}
        )
        self.transcript: Transcript | None = None
        # A reset clears what the firmware has recorded of itself.
        self.before_reboot: Callable[[], None] = lambda: None
        self._greeted_boot: Boot | None = None
        self.target.on_serial = self._on_serial
        with ExitStack() as on_failure:
            on_failure.callback(self.target.close)
            self.firmware = kind(self, hardware)
            on_failure.pop_all()

    if not TYPE_CHECKING:

        def __getattr__(self, name: str) -> Any:
            """For scripts: what the firmware offers beyond its protocol, such as a `token`."""
            return getattr(vars(self).get("firmware"), name)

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
        if monitor.boot.is_ready:
            self.firmware.wait_until_started()
        return monitor.boot.is_ready

    def start(self) -> None:
        self.power_on()
        if not self.wait_until_ready():
            raise CheckFailed(f"the device did not boot:\n{self.monitor.text_since(-20)}")

    def reboot(self, kind: str) -> None:
        """Returns once the reset has happened."""
        self.before_reboot()
        boot = self.monitor.boot
        if kind == "soft":
            self.monitor.allow_reset()
            self.send_line(self.dialect.reboot or "")
            if not self.timeline.wait(lambda: self.monitor.boot is not boot, CONSOLE_TIMEOUT):
                raise CheckFailed(f"the device did not restart on {self.dialect.reboot}")
            return
        self.target.power_off()
        if kind == "flash":
            self.firmware.erase_settings()
        self.power_on()

    def change_clock(self, change: ClockChange) -> None:
        if change.is_relative and self.date_at_zero is None:
            raise CheckFailed("the clock is unset, so it cannot jump; give a date")
        date = change.seconds + (self.date() if change.is_relative else 0)
        if date not in DATES:
            raise BadInput("this jump takes the clock outside the years 1971 to 2999")
        self.date_at_zero = date - self.target.now_us // SECOND
        self.firmware.set_date(date)

    def wait_for_upkeep(self) -> None:
        self.firmware.wait_until_idle()

    def wait_until_quiet(self, timeout_us: int = _WORK_TIMEOUT) -> None:
        """Long enough for what the last step has set off to show."""
        deadline_us = self.timeline.now_us + timeout_us
        self.timeline.wait(lambda: not self.firmware.is_at_work(), timeout_us)
        self.timeline.sleep(max(min(_AFTERMATH, deadline_us - self.timeline.now_us), 0))

    def doubt_if_early(self, expected: Any, at: Location) -> None:
        if is_matcher(expected) and "not_contains" in expected and self.firmware.is_at_work():
            warn("`not_contains` was checked while the device was still at work on this step", at)

    def authorisation(self) -> dict[str, str]:
        return self.firmware.http_headers()

    def request(
        self,
        request: Request,
        timeout_us: int = HTTP_TIMEOUT,
        has_enough: Callable[[Response], bool] = lambda _: False,
    ) -> Response | None:
        boot = self.monitor.boot
        if response := super().request(request, timeout_us, has_enough):
            self.firmware.note_answer(request, response, boot)
        return response

    def _on_serial(self, data: bytes) -> None:
        self.monitor.feed(data, self.target.now_us)
        if (boot := self.monitor.boot).is_ready and boot is not self._greeted_boot:
            self._greeted_boot = boot
            self.firmware.on_ready()
