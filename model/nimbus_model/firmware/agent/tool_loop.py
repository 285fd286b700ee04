"""The native tool loop: the model calls tools, round after round, until it calls `orch_turn`."""

from nimbus_model.firmware.agent.tools import Origin, ToolResult
from nimbus_model.firmware.agent.world import World
from nimbus_model.firmware.provider.wire import ProviderAnswer, Question, ToolUse
from nimbus_model.firmware.util import json
from nimbus_model.firmware.util.text import byte_length, cap_utf8

_ROUNDS_MAX = 8
_CALLS_PER_ROUND = 8
_RESULT_MAX = 8 * 1024
_TRANSCRIPT_MAX = 64 * 1024
_LOOP_MS = 600_000
_CALLS_KEPT_MAX = 32


def may_use_tool_loop(world: World) -> bool:
    if not world.settings.is_on("orchLoop"):
        return False
    if world.board.internal.free >= world.options.loop_floor:
        return True
    world.board.log("W", "agent", "single call: low heap")
    return False


def _carry_out(world: World, use: ToolUse, origin: Origin) -> ToolResult:
    arguments = json.parse(use.arguments.encode() or b"{}")
    if not isinstance(arguments, dict):
        return ToolResult.invalid("the arguments are not a JSON object")
    return world.tools.call(world.tools.name_behind(use.name), arguments, origin)


def _answer_calls(world: World, calls: list[ToolUse], origin: Origin) -> None:
    for index, use in enumerate(calls):
        if index < _CALLS_PER_ROUND:
            result = _carry_out(world, use, origin)
        else:
            result = ToolResult("too many calls at once", "failed")
        use.has_failed = bool(result.error_type)
        use.result = f"Error ({result.error_type}): " if use.has_failed else ""
        use.result += cap_utf8(result.text, _RESULT_MAX)
        use.result += "\n(cut)" if byte_length(result.text) > _RESULT_MAX else ""


def _is_full(rounds: list[list[ToolUse]]) -> bool:
    sizes = [byte_length(use.arguments + use.result) for uses in rounds for use in uses]
    return (
        len(rounds) == _ROUNDS_MAX - 1
        or sum(sizes) > _TRANSCRIPT_MAX
        or len(sizes) >= _CALLS_KEPT_MAX
    )


def run_tool_loop(world: World, prompt: str, turn_input: str, origin: Origin) -> ProviderAnswer:
    question = Question(True, prompt, turn_input, world.tools.manifest(origin))
    is_supervised = world.settings.is_on("cortexOn")
    limit_ms = world.settings.number("cortexStale") * 1000 if is_supervised else _LOOP_MS
    deadline = world.provider.deadline(limit_ms)
    earlier = ProviderAnswer()
    while True:
        answer = world.provider.ask(question)
        answer.input_tokens += earlier.input_tokens
        answer.output_tokens += earlier.output_tokens
        if answer.problem:
            return answer
        if not answer.has_content and question.must_finish:
            return ProviderAnswer("the model did not finish its turn")
        _answer_calls(world, answer.calls, origin)
        if answer.has_content:
            return answer
        earlier, question.host = answer, answer.host
        question.rounds.append(answer.calls)
        question.must_finish = _is_full(question.rounds) or deadline.passed
        if is_supervised and deadline.passed:
            world.signals.emit("branch_stale", origin.chat)
