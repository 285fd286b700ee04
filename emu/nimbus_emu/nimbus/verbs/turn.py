"""`turn` and `synthesis`: run one turn and check it."""

from collections.abc import Callable, Iterator
from functools import partial
from typing import Any, ClassVar, cast

from nimbus_emu.bench.checks import check, show
from nimbus_emu.bench.snapshots import Snapshots
from nimbus_emu.bench.warnings import warn
from nimbus_emu.errors import CheckFailed, Location
from nimbus_emu.language.expectations import is_positive, snapshot_name
from nimbus_emu.language.values import SECOND, as_list
from nimbus_emu.nimbus import channels
from nimbus_emu.nimbus.clocks import without_clock
from nimbus_emu.nimbus.consultation import ANY, Consultation, Turn
from nimbus_emu.nimbus.during import During, TimedStep
from nimbus_emu.nimbus.firmware import NimbusFirmware
from nimbus_emu.nimbus.holdings import PROMISED_CHARACTERS
from nimbus_emu.nimbus.rig import NimbusRig, NimbusVerb
from nimbus_emu.nimbus.services.answers import with_names
from nimbus_emu.nimbus.services.script import Script
from nimbus_emu.nimbus.tool_names import find_tool
from nimbus_emu.nimbus.turn_result import NotedTurn, TurnResult
from nimbus_emu.plugins import Project
from nimbus_emu.services.telegram.people import OWNER
from nimbus_emu.targets.base import Capability
from nimbus_emu.wire.http import Request

_OF_A_REQUEST = ("prompt", "input", "request", "turn", "tools", "tool_results")
# A little over the firmware's own 120 s for a provider call.
_PATIENCE = 150 * SECOND
# In real time the firmware's own work counts too, and an emulator on a busy host is slow at it.
_SLOW_HOST = 4
# The parser drops any further `mem_write`.
_WRITES_MAX = 6
# A little longer than the firmware lets a sub-agent run.
_JOB_PATIENCE = (Project().limit("sub_agent_seconds") + 180) * SECOND


def _parsed_turn(bench: NimbusRig) -> Any:
    response = bench.request(Request("GET", "/api/lastturn", bench.authorisation()))
    match response and response.data:
        case {"ok": True, "turn": turn}:
            return turn
        case {"ok": False, **failed}:
            return {key: failed[key] for key in ("error", "field") if key in failed}
    return None


def _check_fit(script: Script, at: Location) -> None:
    if misfit := script.misfit:
        raise CheckFailed(
            f"`llm` does not fit the turn schema that the device sent: {misfit}\n"
            "A real provider could not answer this. `llm_raw` sends text unchecked.",
            (*at, "llm", *misfit.at),
        )


def _states(expected: Any) -> bool:
    """Whether it says what was delivered, be that nothing."""
    return is_positive(expected) or expected is None or expected in ([], {"length": 0})


def _is_foreseen(turn: Consultation, outcome: str, at: Location) -> bool:
    """Whether the step shows that it counts on the turn not ending well."""
    expect = turn.expect
    delivered = [getattr(expect, name) for name in ("reply", "replies") if expect.has(name)]
    if expect.outcome or expect.crash or any(map(_states, delivered)):
        return True
    if outcome in ("lost", "skipped") and any(step.reboot or step.serial for step in turn.during):
        return True
    if outcome == "bad_turn" and turn.llm_raw:
        return True
    is_likely = is_positive(expect.log) or (outcome == "ignored" and not turn.llm and not delivered)
    if is_likely:
        warn(f"the turn ended as `{outcome}`; if that is intended, expect that `outcome`", at)
    return is_likely


def _warn_of_invented_tools(turn: Consultation, at: Location) -> None:
    for answer in turn.llm if not turn.expect.has("tool_results") else ():
        for call in as_list(answer.get("tools", [])):
            if isinstance(call, dict) and not find_tool(str(call.get("name"))):
                warn(f"the firmware has no tool `{call.get('name')}`", (*at, "llm"))


def _check_ending(turn: Consultation, script: Script, result: TurnResult, at: Location) -> None:
    _warn_of_invented_tools(turn, at)
    if turn.expect.outcome == ANY or (
        result.outcome != "ok" and _is_foreseen(turn, result.outcome, at)
    ):
        return
    ending = (
        f"the turn ended as `{result.outcome}` after {result.calls} provider call(s), "
        f"with the reply {show(result.reply)}"
    )
    if script.delivered < len(script.answers):
        raise CheckFailed(
            f"scripted answer {script.delivered + 1} of {len(script.answers)} "
            f"was never used: {ending}",
            (*at, "llm" if turn.llm else "llm_raw"),
        )
    if result.outcome != "ok":
        raise CheckFailed(f"{ending}\nIf that is intended, expect that `outcome`.", at)


def run_turn(
    bench: NimbusRig,
    turn: Consultation,
    at: Location,
    snapshots: Snapshots,
    meanwhile: Callable[[Script], During],
) -> TurnResult:
    """`meanwhile` starts the `during` steps."""
    scripts, answers = bench.services.scripts, turn.llm or turn.llm_raw
    if scripts.own_names and turn.llm:
        answers = with_names(turn.llm, scripts.own_names)
    if answers or turn.expect.outcome == "ok":
        bench.firmware.provision()
    if turn.summary is not None:
        scripts.next_summary = turn.summary
    is_synthesis = not isinstance(turn, Turn)
    script = Script(turn.words if isinstance(turn, Turn) else "", answers, turn.delay, is_synthesis)
    if isinstance(turn, Turn) and turn.speech:
        bench.services.context.speech = turn.speech
    scripts.open.append(script)
    noted = NotedTurn(turn, script)
    if bench.transcript:
        bench.transcript.note_turn(noted.recorded)
    try:
        during = meanwhile(script)
        sent = channels.send(bench, turn)
        longer = int(bench.device.settings.get("provTimeout", 0)) * SECOND
        each_call = (_PATIENCE + longer) * len(bench.device.provider) + max(
            one.delay_us for one in scripts.open
        )
        patience = each_call * sum(max(len(other.answers), 1) for other in scripts.open)
        is_virtual = Capability.VIRTUAL_TIME in bench.backend.capabilities
        patience *= 1 if is_virtual else _SLOW_HOST
        patience += _JOB_PATIENCE * is_synthesis
        patience += max((step.at for step in turn.during), default=0) + turn.delay
        bench.timeline.wait(lambda: script.misfit or sent.is_over(), patience)
        _check_fit(script, at)
        during.note_turn_over()
        if getattr(turn, "via", "") == "web" and (boot := bench.monitor.boot).wants_restart:
            # The stored message is removed first, and the restart still belongs to this step.
            bench.timeline.wait(lambda: not boot.is_ready, SECOND)
        bench.timeline.settle()
        outcome, replies = sent.result()
        if is_synthesis and not sent.is_over() and not turn.expect.has("outcome"):
            raise CheckFailed("no synthesis turn came; had it happened in an earlier step?", at)
    finally:
        scripts.open.remove(script)
    result = TurnResult(outcome, replies, len(script.questions), script.embedded)
    noted.result = result
    if script.questions:
        last = script.questions[-1]
        result.prompt, result.input, result.request = last.prompt, last.input, last.body
        result.tools, result.tool_results = last.tools, last.tool_results
        result.providers = [question.provider for question in script.questions]
        result.turn = _parsed_turn(bench) if turn.expect.has("turn") else None
    bench.services.ledger.record(
        "turns", {"say": script.say, "outcome": outcome, "replies": replies}
    )
    during.join()
    try:
        _check_turn(turn, result, at, snapshots)
        _check_ending(turn, script, result, at)
    except CheckFailed as failure:
        failure.result, failure.result_at = result, at
        raise
    if isinstance(turn, Turn) and (on_turn := cast(NimbusFirmware, bench.firmware).on_turn):
        on_turn(turn, result, at)
    return result


def _check_turn(turn: Consultation, result: TurnResult, at: Location, snapshots: Snapshots) -> None:
    for name in ("outcome", "reply", "replies", "calls", "providers", "embedded", *_OF_A_REQUEST):
        if not turn.expect.has(name):
            continue
        expected = getattr(turn.expect, name)
        if (name, expected) == ("outcome", ANY):
            continue
        if name in _OF_A_REQUEST and expected is not None and not result.calls:
            problem = f"there is no {name} to check: the provider was never called"
            raise CheckFailed(
                f"{problem} (the turn ended as `{result.outcome}`)", (*at, "expect", name)
            )
        if file := snapshot_name(expected):
            snapshots.check(file, without_clock(getattr(result, name)), (*at, "expect", name))
        else:
            check(name, expected, getattr(result, name), (*at, "expect"))


class SynthesisVerb(NimbusVerb):
    """Waits for the turn that follows the sub-agents' results. Unscripted, that turn is empty."""

    NAME = "synthesis"
    BODY: ClassVar[Any] = Consultation
    OUTLASTS_ITS_EFFECTS = True

    @classmethod
    def children(cls, body: Consultation) -> list[TimedStep]:
        return body.during

    def run(self, body: Consultation, at: Location) -> TurnResult:
        runner = self.runner
        meanwhile = partial(
            During, self.bench, body.during, runner.step, runner.warnings.append, at
        )
        return run_turn(self.bench, body, at, runner.snapshots, meanwhile)

    def finish(self) -> None:
        scripts = self.bench.services.scripts
        if scripts.next_summary is not None:
            self.bench.wait_for_upkeep()
        if scripts.next_summary is not None:
            raise CheckFailed("the scripted `summary` was never asked for", ("steps",))

    @classmethod
    def acknowledgement(cls, result: TurnResult) -> Any:
        return (result.replies, result.tool_results) if result.outcome == "ok" else None


class TurnVerb(SynthesisVerb):
    """Sends a message, and waits until the device is done with it."""

    NAME, BODY, IS_A_TURN = "turn", Turn, True

    @classmethod
    def needs(cls, body: Turn) -> list[str]:
        return [*cls.NEEDS, *[Capability.HTTP] * (body.via == "web" or body.expect.has("turn"))]

    @classmethod
    def promises(cls, body: Turn, result: TurnResult) -> Iterator[str]:
        scripted = str(body.llm[-1].get("reply") or "") if body.llm else result.reply
        # A notice below the reply may say that the turn's facts were not stored.
        if (result.reply or "").strip() != (scripted or "").strip():
            return
        yield body.say.strip()[:PROMISED_CHARACTERS]
        for answer in body.llm[-1:]:
            texts = [each.get("content") for each in (answer.get("mem_write") or ())[:_WRITES_MAX]]
            texts += [answer.get("memory")] * (body.sender == OWNER and not body.group)
            yield from (str(each).strip()[:PROMISED_CHARACTERS] for each in texts if each)
