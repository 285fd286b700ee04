#include "provider/loose_turn.hpp"

#include "util/json.hpp"
#include "util/text.hpp"

namespace nimbus {

Buffer turn_in(std::string_view text) {
  const std::string_view whole = trim(text);
  const bool is_json = starts_with(whole, "{") || is_one_of(whole.substr(0, 2), {"[{", "[\""});
  if (whole.empty() || is_json) return Buffer(text);
  if (const size_t fence = whole.find("```"); fence != whole.npos) {
    std::string_view inside = whole.substr(fence);
    take_until(inside, '\n');
    inside = inside.substr(0, inside.rfind("```"));
    if (starts_with(trim(inside), "{") && inside.find("\"reply\"") != inside.npos) {
      return Buffer(inside);
    }
  }
  Buffer turn;
  JsonWriter(turn).object().text("reply", whole).text("memory", "").text("ask", "").end_object();
  return turn;
}

}  // namespace nimbus
