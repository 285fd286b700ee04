#include "agent/parse_notes.hpp"

#include "util/text.hpp"

namespace nimbus {
namespace {

constexpr size_t kNotesMax = 64;

}  // namespace

std::string ParseNotes::item(std::string_view field, size_t index) {
  return std::string(field) + "[" + std::to_string(index) + "]";
}

void ParseNotes::add(std::string_view where, std::string_view what) {
  if (++count_ <= kNotesMax) lines_ << where << ": " << what << "\n";
}

std::string_view ParseNotes::cap(std::string_view text, size_t bytes, std::string_view where) {
  const std::string_view kept = cap_utf8(text, bytes);
  if (kept.size() < text.size()) {
    add(where, "cut from " + std::to_string(text.size()) + " to " + std::to_string(kept.size()) +
                   " bytes");
  }
  return kept;
}

}  // namespace nimbus
