#include "agent/prompt.hpp"

#include <algorithm>

#include "agent/conversation.hpp"
#include "port.hpp"
#include "util/assets.hpp"
#include "util/config.hpp"
#include "util/text.hpp"

namespace nimbus {
namespace {

constexpr size_t kCapabilitiesMax = 4096;
constexpr size_t kMemoriesMax = 12 * 1024;
// Enough to name every section.
constexpr size_t kOmittedReserve = 160;

class Assembler {
 public:
  explicit Assembler(size_t budget) : budget_(budget - kOmittedReserve) { prompt_.budget = budget; }

  void add(std::string_view name, const Buffer& section) {
    if (section.size() <= room()) {
      prompt_.sections.push_back({name, prompt_.text.size(), section.size()});
      prompt_.text << section << "\n\n";
    } else {
      omit(name);
    }
  }

  enum class Keep { First, Last };

  void add_list(std::string_view name, const std::vector<Buffer>& lines, size_t cap, Keep keep) {
    if (lines.empty()) return;
    Buffer section(prompt_text(name));
    size_t size = section.size(), count = 0;
    for (; count < lines.size(); ++count) {
      size += 1 + lines[keep == Keep::First ? count : lines.size() - 1 - count].size();
      if (size > std::min(cap, room())) break;
    }
    if (count == 0) return omit(name);
    const size_t first = keep == Keep::First ? 0 : lines.size() - count;
    for (size_t at = first; at < first + count; ++at) section << "\n" << lines[at];
    add(name, section);
  }

  Prompt finish() {
    Buffer& text = prompt_.text;
    if (prompt_.omitted.empty()) {
      text.truncate(text.size() - 2);
      return std::move(prompt_);
    }
    const size_t offset = text.size();
    text << prompt_text("omitted");
    for (const auto& name : prompt_.omitted)
      text << (&name == prompt_.omitted.data() ? " " : ", ") << name;
    prompt_.sections.push_back({"omitted", offset, text.size() - offset});
    return std::move(prompt_);
  }

 private:
  size_t room() const { return budget_ - std::min(budget_, prompt_.text.size() + 2); }
  void omit(std::string_view name) { prompt_.omitted.push_back(name); }

  size_t budget_;
  Prompt prompt_;
};

// An estimate, at four bytes to a token.
int64_t tokens_in(size_t bytes) { return (bytes + 3) / 4; }

Buffer headed(std::string_view name, std::string_view text) {
  Buffer section(prompt_text(name));
  section << "\n" << text;
  return section;
}

std::vector<Buffer> capabilities(const PromptInputs& inputs) {
  const port::Hardware fitted = port::hardware();
  std::vector<Buffer> lines;
  Buffer& body =
      lines.emplace_back(prompt_text(inputs.uses_tool_loop ? "tools_by_loop" : "tools_by_fields"));
  for (const auto& [name, is_fitted] : {std::pair("Light ring", fitted.ring),
                                        {"Screen", fitted.screen},
                                        {"Microphone", fitted.microphone},
                                        {"Speaker", fitted.speaker},
                                        {"Battery", fitted.battery}}) {
    body << "\n" << name << ": " << (is_fitted ? "present" : "absent");
  }
  body << "\nSD card: " << (inputs.has_card ? "present" : "absent")
       << "\nNetwork: " << (inputs.has_network ? "up" : "down")
       << "\nTelegram: " << (inputs.has_telegram ? "on" : "off") << "\nTools:";
  for (const std::string_view tool : inputs.tools) lines.emplace_back("- ") << tool;
  return lines;
}

Buffer scratchpad(const Scratchpad& pad) {
  Buffer section(prompt_text("scratchpad"));
  section << "\nActive: " << (pad.active.empty() ? "(nothing)" : std::string_view(pad.active));
  for (size_t tier = 0; tier < pad.tiers.size(); ++tier) {
    for (const auto& item : pad.tiers[tier]) {
      section << "\n- (" << Scratchpad::kTierNames[tier] << ") " << item;
    }
  }
  section << "\n" << prompt_text("scratchpad_instruction");
  return section;
}

}  // namespace

void Prompt::write_members(JsonWriter& out) const {
  out.integer("budget", budget)
      .integer("bytes", text.size())
      .integer("tokens", tokens_in(text.size()));
  out.texts("omitted", omitted).key("sections").array();
  for (const Section& section : sections) {
    if (!text.ok()) break;
    out.object().text("name", section.name).integer("bytes", section.size);
    out.integer("tokens", tokens_in(section.size));
    out.text("text", text.view().substr(section.offset, section.size)).end_object();
  }
  out.end_array();
}

Prompt compose_prompt(const PromptInputs& inputs) {
  Assembler prompt(inputs.budget);
  prompt.add("rules", Buffer(prompt_text("rules")));
  prompt.add("identity", Buffer(prompt_text("identity")) << " " << kFirmwareVersion << ".");
  prompt.add("directive", headed("directive", inputs.directive));
  if (!inputs.running_memory.empty()) {
    prompt.add("running_memory", headed("running_memory", inputs.running_memory));
  }
  if (!inputs.bulletin.empty()) prompt.add("bulletin", headed("bulletin", inputs.bulletin));
  // In a small budget the tools must leave room for the memories.
  prompt.add_list("capabilities", capabilities(inputs),
                  std::min(kCapabilitiesMax, inputs.budget / 4), Assembler::Keep::First);
  if (inputs.sessions.empty()) prompt.add("sessions", headed("sessions", "None."));
  prompt.add_list("sessions", inputs.sessions, SIZE_MAX, Assembler::Keep::Last);
  if (inputs.scratchpad) prompt.add("scratchpad", scratchpad(*inputs.scratchpad));
  prompt.add_list("memories", inputs.memories, kMemoriesMax, Assembler::Keep::First);
  prompt.add("explainer", Buffer(prompt_text("explainer")));
  if (!inputs.summary.empty()) prompt.add("summary", headed("summary", inputs.summary));
  prompt.add_list("conversation", inputs.conversation, Conversation::cap_for(inputs.conversation),
                  Assembler::Keep::Last);
  return prompt.finish();
}

}  // namespace nimbus
