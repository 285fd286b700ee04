"""Runs steps on a bench, with the checks that every step gets."""

import re
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from functools import partial
from typing import Any

from pydantic import BaseModel

from nimbus_emu.errors import BadInput, CheckFailed, Location
from nimbus_emu.faults.triage import Crash
from nimbus_emu.runner.bench import Bench
from nimbus_emu.runner.chat_steps import run_bulletin, run_chat
from nimbus_emu.runner.checks import check, show
from nimbus_emu.runner.crash_checks import CrashChecks
from nimbus_emu.runner.cursor import Cursor
from nimbus_emu.runner.during import During
from nimbus_emu.runner.fallbacks import unasked_fallbacks
from nimbus_emu.runner.limits import LimitChecks
from nimbus_emu.runner.playback import Playback
from nimbus_emu.runner.request_steps import run_http, run_mcp, run_serial
from nimbus_emu.runner.snapshots import Snapshots
from nimbus_emu.runner.sub_agent_checks import check_sub_agent
from nimbus_emu.runner.turn_step import TurnResult, run_turn
from nimbus_emu.scenario.agent_step import SubAgent
from nimbus_emu.scenario.document import Limits
from nimbus_emu.scenario.recording import Exchange
from nimbus_emu.scenario.step_basics import Expect
from nimbus_emu.scenario.steps import Consultation, Fault, Step
from nimbus_emu.scenario.values import SECOND
from nimbus_emu.standins.ledger import Injection

# How long after its own end a step waits for a crash that it expects.
_GRACE = 30 * SECOND


def numbered(value: Any, number: int) -> Any:
    """A copy of a step with `{n}` filled in."""
    if isinstance(value, str):
        return value.replace("{n}", str(number))
    if isinstance(value, list):
        return [numbered(item, number) for item in value]
    if isinstance(value, dict):
        return {key: numbered(item, number) for key, item in value.items()}
    if isinstance(value, BaseModel):
        fields = {name: getattr(value, name) for name in value.model_fields_set}
        return value.model_copy(update=numbered(fields, number))
    return value


class Runner:
    def __init__(
        self,
        bench: Bench,
        limits: Limits,
        snapshots: Snapshots | None = None,
        recording: Sequence[Exchange] = (),
    ) -> None:
        self.snapshots, self.playback = snapshots or Snapshots(), Playback(bench, recording)
        self.bench, self._monitor = bench, bench.monitor
        self._limits = LimitChecks(bench, limits)
        self._cursor = Cursor(bench)
        self.warnings: list[str] = []
        self.refused: list[str] = []
        self.on_step_done: Callable[[], None] = lambda: None
        self._sub_agents: list[tuple[SubAgent, Location]] = []
        self._is_cut_planned = self._has_changed_card = False
        self._crashes = CrashChecks(bench)
        bench.timeline.watch = self._watch

    def boot(self, expect: Expect) -> None:
        with self._checked(expect, ("boot",)):
            self.bench.power_on()
            if not self.bench.wait_until_ready() and not expect.crash:
                raise CheckFailed(
                    f"the firmware never printed its ready line, {self.bench.dialect.ready}"
                )
        if out_of_reach := [line.text for line in self._monitor.lines if " ballast: " in line.text]:
            raise BadInput(out_of_reach[0].partition(" ballast: ")[2])
        self._limits.check()

    def step(self, step: Step, at: Location = (), is_nested: bool = False) -> Any:
        if self.bench.transcript and not step.turn and not step.repeat:
            self.bench.transcript.note_step(self.bench.timeline.now_us, at)
        result = self._checked_step(step, at, is_nested)
        if not is_nested and not step.repeat:
            self.on_step_done()
        return result

    def _checked_step(self, step: Step, at: Location, is_nested: bool) -> Any:
        if step.verb in ("delay", "wait_serial", "write_serial"):
            return self._wokwi_step(step, at)
        if not is_nested and not self._monitor.boot.is_ready and not step.reboot and not step.wait:
            raise CheckFailed("the device is not running, so this step cannot start", at)
        body = getattr(step, step.verb)
        with self._checked(step.expect, at):
            if hasattr(body, "expect"):
                with self._checked(body.expect, (*at, step.verb)):
                    result = self._act(step, (*at, step.verb), is_nested)
            else:
                result = self._act(step, (*at, step.verb), is_nested)
        if not is_nested:
            self._limits.check(after_turn=bool(step.turn))
        return result

    @contextmanager
    def tolerating_crashes(self) -> Iterator[None]:
        """The caller judges those that happen meanwhile."""
        try:
            with self._crashes.awaited():
                yield
        finally:
            self._crashes.take_new()

    def finish(self) -> None:
        """A device that the last step left hanging has not passed."""
        if (
            self._monitor.boot.is_ready
            and not self._monitor.is_panicking
            and self.bench.dialect.is_nimbus
        ):
            with self._checked(Expect(), ("steps",)):
                self.bench.command("PING", "PONG")
        if self.bench.services.scripts.next_summary is not None:
            self.bench.wait_for_upkeep()
        if self.bench.services.scripts.next_summary is not None:
            raise CheckFailed("the scripted `summary` was never asked for", ("steps",))
        for script, at in self._sub_agents:
            check_sub_agent(self.bench, script, at)
        self.playback.finish()
        self._limits.finish()
        self.warnings += [f"wrote the snapshot {path}" for path in self.snapshots.written]
        if self._is_cut_planned and self.bench.target.tripwire.is_waiting:
            raise CheckFailed("the device never came to the write of the `power_cut`", ("steps",))
        if self.bench.may_provision:
            lines, device = self._monitor.lines, self.bench.device
            self.warnings += unasked_fallbacks(lines, device, self._has_changed_card)
        services = self.bench.services
        for endpoint in sorted({*services.ledger.unused_faults(), *services.mishaps.unmet}):
            self.warnings.append(f"no request to {endpoint} ever met its `fault`")

    def _act(self, step: Step, at: Location, is_nested: bool) -> Any:
        bench = self.bench
        if turn := step.turn or step.synthesis:
            return self._turn(turn, at)
        if step.http:
            return run_http(bench, step.http, at)
        if step.chat:
            return run_chat(bench, step.chat, at)
        if step.mcp:
            return run_mcp(bench, step.mcp, at)
        if step.serial:
            return run_serial(bench, step.serial, at)
        if step.reboot:
            bench.reboot(step.reboot)
        elif step.bulletin:
            run_bulletin(bench, step.bulletin, at)
        elif step.clock:
            bench.change_clock(step.clock)
            if not is_nested:
                bench.wait_for_upkeep()
        elif step.route:
            for service, route in step.route.items():
                bench.change_route(service, route)
        elif step.power_cut:
            bench.target.tripwire.arm(number=step.power_cut.at_write)
            self._is_cut_planned = True
        elif step.fault:
            self._plan(step.fault)
        elif step.agent:
            # A copy, so that each round of a `repeat` is a sub-agent of its own.
            self._sub_agents.append((script := step.agent.model_copy(), at))
            bench.services.jobs.waiting.append(script)
        elif step.telegram == "new_token":
            bench.change_bot()
        elif step.telegram:
            bench.services.telegram.poll_as_rival()
        elif step.card:
            bench.target.change_card(step.card)
            self._has_changed_card = True
        elif step.repeat:
            for number in range(1, step.repeat.times + 1):
                for index, inner in enumerate(step.repeat.steps):
                    self.step(numbered(inner, number), (*at, "steps", index), is_nested)
        else:
            bench.timeline.sleep(step.wait or 0)
        return None

    def _plan(self, fault: Fault) -> None:
        services = self.bench.services
        first_provider = services.providers[self.bench.device.provider[0]]
        endpoint = first_provider.TURN_ENDPOINT if fault.service == "provider" else fault.service
        if fault.network:
            services.mishaps.plan(endpoint, fault.network, fault.times)
        else:
            pause_s = fault.retry_after // SECOND
            services.ledger.inject(
                endpoint, Injection(fault.status, fault.delay, fault.times, pause_s)
            )

    def _wokwi_step(self, step: Step, at: Location) -> None:
        """As in Wokwi, a crash fails nothing by itself: the next step may be waiting for it."""
        with self._crashes.awaited():
            if step.write_serial is not None:
                self.bench.target.write_serial(step.write_serial)
            elif step.wait_serial is None:
                self.bench.timeline.sleep(step.delay or 0)
            else:
                text = step.wait_serial.replace("\r\n", "\n")
                if not self._cursor.expect([re.compile(re.escape(text.encode()))], _GRACE):
                    raise CheckFailed(f"{show(text)} did not appear in {_GRACE // SECOND} s", at)
        self.warnings += [f"the device crashed: {crash}" for crash in self._crashes.take_new()]

    def _turn(self, turn: Consultation, at: Location) -> TurnResult:
        run_nested = partial(self.step, is_nested=True)
        meanwhile = partial(During, self.bench, turn.during, run_nested, self.warnings.append, at)
        return run_turn(self.bench, turn, at, self.snapshots, meanwhile)

    @contextmanager
    def _checked(self, expect: Expect, at: Location) -> Iterator[None]:
        monitor, timeline = self._monitor, self.bench.timeline
        first_line, first_crash, boot = len(monitor.lines), len(monitor.crashes), monitor.boot
        telegram = self.bench.services.telegram
        delivered = telegram.delivery_count
        tolerates = bool(expect.crash and Crash(expect.crash.kind).is_fatal)
        try:
            with self._crashes.awaited(tolerates):
                yield
                if wanted := expect.crash:
                    timeline.wait(lambda: self._crashes.has_happened(wanted, first_crash), _GRACE)
                if monitor.boot is not boot or not monitor.boot.is_ready or monitor.is_panicking:
                    self._crashes.wait_for_recovery(tolerates)
                timeline.settle()
                if wanted:
                    self._crashes.check(wanted, first_crash, (*at, "expect", "crash"))
                if expect.has("log"):
                    check(
                        "log", expect.log, monitor.text_since(first_line) or None, (*at, "expect")
                    )
                if expect.has("sent"):
                    check(
                        "sent", expect.sent, telegram.deliveries_since(delivered), (*at, "expect")
                    )
                self._check_refusals()
        except CheckFailed as failure:
            failure.location = failure.location or at
            self._blame_refusal(failure)
            raise

    def _watch(self) -> None:
        self.playback.check()
        self._crashes.watch()

    def _check_refusals(self) -> None:
        if refusals := self.bench.services.ledger.refusals:
            first = refusals[0]
            self.refused += refusals
            refusals.clear()
            raise CheckFailed(f"a stand-in had to refuse a request: {first}")

    def _blame_refusal(self, failure: CheckFailed) -> None:
        """A refused request usually explains whatever else went wrong."""
        try:
            self._check_refusals()
        except CheckFailed as refusal:
            failure.args = (f"{failure}\n{refusal}",)
