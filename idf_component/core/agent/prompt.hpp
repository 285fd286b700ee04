// Assembles the system prompt within a budget of bytes, because RAM is what runs out.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "store/scratchpad.hpp"
#include "util/json.hpp"

namespace nimbus {

struct PromptInputs {
  std::string directive;
  std::string running_memory;
  std::string bulletin;
  bool has_card = false;
  bool has_network = false;
  bool has_telegram = false;
  bool uses_tool_loop = false;
  // "name: description"
  std::vector<std::string_view> tools;
  std::vector<Buffer> sessions;
  // Left out of other people's chats.
  const Scratchpad* scratchpad = nullptr;
  // The most relevant first.
  std::vector<Buffer> memories;
  std::string summary;
  // Oldest first.
  std::vector<Buffer> conversation;
  size_t budget = 0;
};

struct Prompt {
  struct Section {
    std::string_view name;
    size_t offset;
    size_t size;
  };

  // What the model saw, section by section.
  void write_members(JsonWriter& out) const;
  bool is_nearly_full() const { return !omitted.empty() || text.size() * 10 > budget * 9; }

  Buffer text;
  std::vector<Section> sections;
  std::vector<std::string_view> omitted;
  size_t budget = 0;
};

// Sections are admitted in order. A list that does not fit loses its least useful lines; any other
// section is left out whole and named under "## OMITTED".
Prompt compose_prompt(const PromptInputs& inputs);

}  // namespace nimbus
