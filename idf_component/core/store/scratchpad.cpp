#include "store/scratchpad.hpp"

#include <algorithm>

#include "port.hpp"
#include "store/one_writer.hpp"
#include "util/log.hpp"
#include "util/text.hpp"

namespace nimbus {
namespace {

// One line for each entry under a version line. Reading it cannot fail for lack of memory, so a
// later save never replaces goals that were merely unread.
constexpr std::string_view kVersionLine = "v1";
constexpr std::string_view kTierLetters = "SML";

std::string one_line(std::string_view text, size_t bytes) {
  std::string line(cap_utf8(text, bytes));
  std::replace_if(
      line.begin(), line.end(), [](char byte) { return byte == '\n' || byte == '\r'; }, ' ');
  return line;
}

std::string stored_blob(const Options& options) {
  return port::nvs_get("nimbus", "scratchpad", options.scratchpad_type).value_or("");
}

}  // namespace

Scratchpad Scratchpad::load(const Options& options) {
  Scratchpad pad;
  const std::string blob = stored_blob(options);
  std::string_view rest = blob;
  if (take_until(rest, '\n') != kVersionLine) return pad;
  while (!rest.empty()) {
    const std::string_view line = take_until(rest, '\n');
    if (line.empty()) continue;
    if (line[0] == 'A') pad.set_active(line.substr(1));
    if (const size_t tier = kTierLetters.find(line[0]); tier != line.npos) {
      pad.add(tier, line.substr(1));
    }
  }
  return pad;
}

bool Scratchpad::save(const Options& options) const {
  assert_only_writer();
  const std::string before = stored_blob(options);
  std::string_view rest = before;
  const bool is_ours = before.empty() || take_until(rest, '\n') == kVersionLine;
  Buffer blob;
  blob << kVersionLine << "\nA" << active;
  for (size_t tier = 0; tier < tiers.size(); ++tier) {
    for (const auto& item : tiers[tier]) blob << "\n" << kTierLetters.substr(tier, 1) << item;
  }
  if (is_ours && blob.ok() &&
      port::nvs_set("nimbus", "scratchpad", options.scratchpad_type, blob.view())) {
    return true;
  }
  log_error("scratchpad", "cannot store the scratchpad");
  return false;
}

void Scratchpad::set_active(std::string_view text) { active = one_line(text, kActiveMax); }

bool Scratchpad::add(size_t tier, std::string_view item) {
  if (trim(item).empty() || tiers[tier].size() >= kTierItems) return false;
  tiers[tier].push_back(one_line(trim(item), kItemMax));
  return true;
}

size_t Scratchpad::item_count() const {
  return tiers[0].size() + tiers[1].size() + tiers[2].size();
}

void Scratchpad::write_members(JsonWriter& out) const {
  out.text("active", active);
  for (size_t tier = 0; tier < tiers.size(); ++tier) out.texts(kTierNames[tier], tiers[tier]);
}

}  // namespace nimbus
