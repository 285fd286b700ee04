#include "agent/agent.hpp"

#include <algorithm>
#include <mutex>

#include "agent/conversation.hpp"
#include "agent/effects.hpp"
#include "agent/session_tools.hpp"
#include "agent/skill_tools.hpp"
#include "agent/tool_loop.hpp"
#include "agent/turn.hpp"
#include "provider/errors.hpp"
#include "util/assets.hpp"
#include "util/log.hpp"
#include "util/text.hpp"

namespace nimbus {
namespace {

constexpr const char* kTag = "agent";
constexpr size_t kSenderMax = 64;

size_t free_heap() { return port::heap_stats(port::Memory::Internal).free; }

Buffer joined(std::initializer_list<std::string_view> parts, std::string_view separator) {
  Buffer text;
  for (const std::string_view part : parts) {
    if (!part.empty()) text << (text.empty() ? "" : separator) << part;
  }
  return text;
}

bool is_earlier_attempt(const JsonDocument& row, const Message& message) {
  return !message.ref.empty() && row["ref"].text() == message.ref;
}

}  // namespace

void Agent::run(const Message& message) {
  std::string label = "chat=" + std::string(message.chat);
  if (!message.ref.empty()) label.append(" ref=").append(message.ref);
  log_info(kTag, "turn begin %s", label.c_str());
  const Reply reply = respond(message);
  std::string_view text = reply.text.ok() ? reply.text.view() : notice("out_of_memory");
  const bool is_ok = reply.text.ok() && std::string_view(reply.outcome) == "ok";
  // The results have been delivered already, and nobody waits for more.
  const bool is_synthesis = message.kind == Message::Kind::Results;
  if (is_synthesis && !is_ok) text = "";
  if (trim(text).empty())
    text = message.channel == "telegram" || is_synthesis ? "" : notice("done");
  if (!text.empty()) {
    print_reply(message.chat, text);
    if (message.send) message.send(text);
    if (is_ok) speak(message, text);
  }
  world_.signals.emit(is_ok ? "turn_completed" : "turn_failed", message.chat);
  const port::HeapStats heap = port::heap_stats(port::Memory::Internal);
  log_info(kTag, "turn end %s outcome=%s heap=%u minheap=%u largest=%u", label.c_str(),
           reply.outcome, unsigned(heap.free), unsigned(heap.lowest_free),
           unsigned(heap.largest_block));
}

void Agent::speak(const Message& message, std::string_view reply) {
  if (message.channel != "telegram" || world_.media || !world_.speech.speaks_replies()) return;
  if (Buffer speech(reply); speech.ok()) {
    world_.media = PendingMedia{std::string(message.chat), "audio", "", {}, std::move(speech)};
  }
}

Agent::Reply Agent::respond(const Message& message) {
  if (message.text.empty()) return {"not_heard", Buffer(notice("not_heard"))};
  const bool is_synthesis = message.kind == Message::Kind::Results;
  if (auto answer = run_skill_command(world_, message.text, message.space)) {
    return {"command", std::move(*answer)};
  }
  // Stored first, so that the message outlives a turn that fails.
  const auto before = world_.history.recent(message.chat, 2);
  const auto is_repeat = [&](const JsonDocument& row) { return is_earlier_attempt(row, message); };
  if (!is_synthesis && std::none_of(before.begin(), before.end(), is_repeat) &&
      !capture(message, "user", message.text)) {
    return {"not_stored", Buffer(notice("message_not_stored"))};
  }
  if (const size_t heap = free_heap(); heap < world_.options.turn_floor) {
    log_warning(kTag, "turn refused: free heap %u is under the floor of %u", unsigned(heap),
                unsigned(world_.options.turn_floor));
    return {"low_heap", Buffer(notice("low_heap"))};
  }
  const bool uses_tool_loop = may_use_tool_loop(world_);
  if (!world_.provider.has_key()) return {"no_key", Buffer(notice("no_key"))};

  const Conversation conversation = Conversation::load(world_, message.chat, message.text);
  Prompt prompt;
  {
    const Scratchpad pad =
        message.space == kOwnerSpace ? Scratchpad::load(world_.options) : Scratchpad();
    prompt = compose(message, pad, conversation,
                     is_synthesis ? std::vector<Buffer>() : recall(message, pad), uses_tool_loop);
  }
  world_.signals.warn(message.chat, prompt.is_nearly_full());
  Reply reply = consult(message, std::move(prompt), uses_tool_loop);
  if (std::string_view(reply.outcome) == "ok" &&
      conversation.is_over_budget(2, message.text.size() + reply.text.size())) {
    untidy_chat_ = message.chat;
    has_untidy_chat_ = true;
  }
  return reply;
}

Agent::Reply Agent::consult(const Message& message, Prompt prompt, bool uses_tool_loop) {
  Buffer input = compose_input(message);
  ProviderAnswer answer = uses_tool_loop
                              ? run_tool_loop(world_, prompt.text, input, message.origin())
                              : world_.provider.ask({Question::Form::Turn, prompt.text, input});
  const Turn turn(answer.content.view());
  {
    std::lock_guard guard(last_turn_lock_);
    last_prompt_ = std::move(prompt);
    last_input_ = std::move(input);
    last_output_ = std::move(answer.content);
    usage_ = {usage_.turns + 1, answer.input_tokens, answer.output_tokens, answer.host};
  }
  if (!answer.ok()) {
    log_error(kTag, "provider call failed: %s", answer.problem.c_str());
    // A provider's own words may tell of the owner's account.
    const std::string_view cause =
        message.space == kOwnerSpace ? answer.problem : gist_of(answer.problem);
    const auto advice = notice(answer.is_lasting ? "provider_refused" : "provider_failed");
    return {"provider_failed", joined({advice, cause}, " ")};
  }
  if (!turn.ok()) {
    log_error(kTag, "unusable turn: %s", std::string(turn.error).c_str());
    Buffer salvaged = joined({turn.reply, turn.ask}, "\n");
    if (salvaged.empty() || message.kind == Message::Kind::Results)
      return {"bad_turn", Buffer(notice("bad_turn"))};
    capture(message, "assistant", salvaged.view());
    return {"bad_turn", std::move(salvaged)};
  }
  Effects effects = apply_turn(world_, turn, message.origin());
  feedback_.erase(std::string(message.space));
  if (!effects.feedback.empty())
    feedback_[std::string(message.space)] = std::move(effects.feedback);
  const std::string_view warning = effects.all_stored ? "" : notice("not_stored");
  const std::string_view refusal = effects.all_started ? "" : notice("not_started");
  // The model wrote its reply before these calls ran, so a failure needs a notice.
  const bool has_failed_call = std::any_of(answer.calls.begin(), answer.calls.end(),
                                           [](const ToolUse& use) { return use.has_failed; });
  const std::string_view mishap = has_failed_call ? notice("call_failed") : "";
  Buffer text = joined({turn.reply, turn.ask, warning, refusal, mishap}, "\n\n");
  // Stored before it is sent: whatever the user has seen is in the history.
  if (text.ok() && !text.empty() && !capture(message, "assistant", text.view()) &&
      warning.empty()) {
    text << "\n\n" << notice("not_stored");
  }
  return {"ok", std::move(text)};
}

std::vector<Buffer> Agent::recall(const Message& message, const Scratchpad& pad) {
  if (free_heap() < world_.options.recall_floor) {
    log_warning(kTag, "recall skipped: low heap");
    return {};
  }
  Buffer query = joined({pad.active, message.text}, " ");
  for (const auto& tier : pad.tiers) {
    for (const auto& goal : tier) query << " " << goal;
  }
  if (!query.ok()) return {};
  const size_t limit = MemoryConfig::load(world_.settings).retrieval_count;
  Memory& memory = world_.memory;
  const Memory::Found found = memory.search(memory.facts, message.space, query.view(), limit,
                                            Deadline(Provider::kEmbedTimeoutMs));
  if (!found.problem.empty()) log_warning(kTag, "recall skipped: %s", found.problem.c_str());
  return bullets(memory.facts, found.hits);
}

Prompt Agent::compose(const Message& message, const Scratchpad& pad,
                      const Conversation& conversation, std::vector<Buffer> memories,
                      bool uses_tool_loop) const {
  PromptInputs inputs;
  inputs.directive = world_.directive();
  const Note notes = NoteFile::running_memory(message.space, world_.options).load();
  inputs.running_memory = notes.text;
  // Guests get no bulletin, because it is made of the owner's facts.
  if (message.space == kOwnerSpace) inputs.bulletin = world_.bulletin();
  inputs.has_card = world_.card && !world_.has_lost_card();
  inputs.has_network = port::network_address() != "0.0.0.0";
  inputs.has_telegram = !world_.settings.get("tgToken").empty();
  inputs.uses_tool_loop = uses_tool_loop;
  for (const Tool* tool : world_.tools.manifest(message.origin()))
    inputs.tools.push_back(tool->summary);
  inputs.sessions = session_digest(world_.jobs, message.space);
  inputs.scratchpad = message.space == kOwnerSpace ? &pad : nullptr;
  inputs.memories = std::move(memories);
  inputs.summary = conversation.summary.text;
  inputs.budget = MemoryConfig::load(world_.settings).prompt_budget();
  inputs.conversation = conversation.lines(inputs.budget);
  Prompt prompt = compose_prompt(inputs);
  // The model would rewrite its running memory without having seen it.
  if (!notes.is_whole) prompt.text.fail();
  return prompt;
}

Buffer Agent::compose_input(const Message& message) {
  Buffer input;
  if (const auto waiting = feedback_.find(std::string(message.space)); waiting != feedback_.end()) {
    input << "[MEMORY RESULTS]\n" << waiting->second.view() << "\n";
  }
  if (const auto now = world_.calendar.now()) input << "[NOW] " << format_time(*now) << "\n";
  input << "[CHANNEL] " << message.channel << "\n";
  if (message.kind == Message::Kind::Results) {
    input << "[FRESH RESULTS]\n" << message.text << "\n" << prompt_text("synthesis");
    return input;
  }
  if (!message.sender.empty()) {
    append_one_line(input << "[FROM] ", cap_utf8(message.sender, kSenderMax));
    input << "\n";
  }
  if (message.kind == Message::Kind::Edit) input << prompt_text("edited") << "\n";
  if (message.context) input << *message.context;
  input << "[USER]\n" << message.text;
  return input;
}

// A device with nowhere to write goes on without a history. Any other failure will pass.
bool Agent::capture(const Message& message, std::string_view role, std::string_view text) {
  const int64_t now = world_.calendar.now().value_or(0);
  HistoryEntry entry{message.chat, role, "message", text, now, message.ref};
  if (role == "user") entry.blob = message.blob;
  return world_.history.append(entry) || !world_.history.on_flash().has_room();
}

void Agent::tidy_up() {
  if (has_untidy_chat_.exchange(false)) summarise_if_needed(world_, untidy_chat_);
}

bool Agent::view_last_prompt(const std::function<void(const Prompt&)>& view) const {
  if (std::lock_guard guard(last_turn_lock_); usage_.turns > 0) {
    view(last_prompt_);
    return true;
  }
  view(compose({"serial", "serial", kOwnerSpace, ""}, Scratchpad::load(world_.options),
               Conversation::load(world_, "serial"), {}, world_.settings.is_on("orchLoop")));
  return false;
}

bool Agent::write_last_turn(JsonWriter& out) const {
  std::lock_guard guard(last_turn_lock_);
  if (usage_.turns == 0) return false;
  out.object().text("prompt", last_prompt_.text.view()).text("input", last_input_.view());
  out.text("output", last_output_.view());
  Turn(last_output_.view()).write_members(out);
  out.end_object();
  return true;
}

Agent::Usage Agent::usage() const {
  std::lock_guard guard(last_turn_lock_);
  return usage_;
}

}  // namespace nimbus
