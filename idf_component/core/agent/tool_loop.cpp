#include "agent/tool_loop.hpp"

#include "util/log.hpp"
#include "util/text.hpp"

namespace nimbus {
namespace {

// The last is the one in which the model must finish.
constexpr size_t kRoundsMax = 8;
constexpr size_t kCallsPerRound = 8;
constexpr size_t kResultMax = 8 * 1024;
constexpr size_t kTranscriptMax = 64 * 1024;
constexpr int64_t kLoopMs = 600000;
// Each call keeps its id and name in the internal heap.
constexpr size_t kCallsKeptMax = 32;

ToolResult carry_out(World& world, const ToolUse& use, const Origin& origin) {
  const JsonDocument arguments(use.arguments.empty() ? "{}" : use.arguments.view());
  if (arguments.out_of_memory()) return ToolResult::failure("failed", "out of memory");
  if (!arguments.root().is_object()) {
    return ToolResult::failure("invalid_arguments", "the arguments are not a JSON object");
  }
  return world.tools.call(world.tools.name_behind(use.name), arguments.root(), origin);
}

// Every call gets a result, or the provider would refuse the next request.
size_t answer_calls(World& world, std::vector<ToolUse>& calls, const Origin& origin) {
  size_t bytes = 0;
  for (ToolUse& use : calls) {
    const bool is_surplus = size_t(&use - calls.data()) >= kCallsPerRound;
    const ToolResult result = is_surplus ? ToolResult::failure("failed", "too many calls at once")
                                         : carry_out(world, use, origin);
    use.has_failed = !result.ok();
    if (use.has_failed) use.result << "Error (" << result.error_type << "): ";
    use.result << cap_utf8(result.text.view(), kResultMax);
    if (result.text.size() > kResultMax) use.result << "\n(cut)";
    bytes += use.arguments.size() + use.result.size();
  }
  return bytes;
}

}  // namespace

bool may_use_tool_loop(const World& world) {
  if (!world.settings.is_on("orchLoop")) return false;
  if (port::heap_stats(port::Memory::Internal).free >= world.options.loop_floor) return true;
  log_warning("agent", "single call: low heap");
  return false;
}

ProviderAnswer run_tool_loop(World& world, const Buffer& prompt, const Buffer& input,
                             const Origin& origin) {
  Question question{Question::Form::Turn, prompt, input};
  for (const Tool* tool : world.tools.manifest(origin)) question.tools.push_back(tool->source);
  const bool is_supervised = world.settings.is_on("cortexOn");
  const Deadline deadline(is_supervised ? world.settings.number("cortexStale") * 1000 : kLoopMs);
  int64_t input_tokens = 0, output_tokens = 0;
  for (size_t bytes = 0, calls = 0;;) {
    ProviderAnswer answer = world.provider.ask(question);
    answer.input_tokens = input_tokens += answer.input_tokens;
    answer.output_tokens = output_tokens += answer.output_tokens;
    if (!answer.ok()) return answer;
    if (!answer.has_content && question.must_finish) {
      return ProviderAnswer::failure("the model did not finish its turn");
    }
    // Those beside `orch_turn` run too, because its reply may count on them.
    bytes += answer_calls(world, answer.calls, origin);
    if (answer.has_content) return answer;
    for (const ToolUse& use : answer.calls) {
      if (!use.result.ok()) return ProviderAnswer::out_of_memory();
    }
    calls += answer.calls.size();
    question.host = answer.host;
    question.rounds.push_back(std::move(answer.calls));
    question.must_finish = question.rounds.size() == kRoundsMax - 1 || bytes > kTranscriptMax ||
                           calls >= kCallsKeptMax || deadline.passed();
    if (is_supervised && deadline.passed()) world.signals.emit("branch_stale", origin.chat);
  }
}

}  // namespace nimbus
