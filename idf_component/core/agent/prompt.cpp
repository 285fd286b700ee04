#include "agent/prompt.hpp"

#include <algorithm>

#include "util/assets.hpp"
#include "util/config.hpp"
#include "util/text.hpp"

namespace nimbus {
namespace {

constexpr size_t kConversationMax = 3000;
constexpr size_t kConversationLineMax = 1000;
// Enough to name every section.
constexpr size_t kOmittedReserve = 160;

class Assembler {
 public:
  explicit Assembler(size_t budget) : budget_(budget - kOmittedReserve) {}

  void add(std::string_view name, const Buffer& section) {
    if (section.size() <= room()) {
      prompt_ << section << "\n\n";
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

  Buffer finish() {
    if (omitted_.empty()) {
      prompt_.truncate(prompt_.size() - 2);
    } else {
      prompt_ << prompt_text("omitted") << " " << omitted_;
    }
    return std::move(prompt_);
  }

 private:
  size_t room() const { return budget_ - std::min(budget_, prompt_.size() + 2); }
  void omit(std::string_view name) { omitted_ << (omitted_.empty() ? "" : ", ") << name; }

  size_t budget_;
  Buffer prompt_;
  Buffer omitted_;
};

Buffer headed(std::string_view name, std::string_view text) {
  Buffer section(prompt_text(name));
  section << "\n" << text;
  return section;
}

Buffer capabilities(const PromptInputs& inputs) {
  Buffer section(prompt_text("capabilities"));
  section << "\nSD card: " << (inputs.has_card ? "present" : "absent");
  section << "\nTelegram: " << (inputs.has_telegram ? "on" : "off") << "\nTools:";
  for (const Json tool : inputs.tools) {
    section << "\n- " << tool["name"].text() << ": " << tool["description"].text();
  }
  return section;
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

std::vector<Buffer> conversation_lines(const std::vector<JsonDocument>& rows) {
  std::vector<Buffer> lines;
  for (const JsonDocument& row : rows) {
    Buffer& line = lines.emplace_back(row["role"].text());
    append_one_line(line << ": ", cap_utf8(row["text"].text(), kConversationLineMax));
  }
  return lines;
}

}  // namespace

Buffer compose_prompt(PromptInputs inputs) {
  Assembler prompt(inputs.budget);
  prompt.add("rules", Buffer(prompt_text("rules")));
  prompt.add("identity", Buffer(prompt_text("identity")) << " " << kFirmwareVersion << ".");
  prompt.add("directive", headed("directive", inputs.directive));
  if (!inputs.running_memory.empty()) {
    prompt.add("running_memory", headed("running_memory", inputs.running_memory));
  }
  prompt.add("capabilities", capabilities(inputs));
  prompt.add("sessions", headed("sessions", "None."));
  if (inputs.scratchpad) prompt.add("scratchpad", scratchpad(*inputs.scratchpad));
  prompt.add_list("memories", inputs.memories, SIZE_MAX, Assembler::Keep::First);
  prompt.add("explainer", Buffer(prompt_text("explainer")));
  prompt.add_list("conversation", conversation_lines(inputs.conversation), kConversationMax,
                  Assembler::Keep::Last);
  return prompt.finish();
}

}  // namespace nimbus
