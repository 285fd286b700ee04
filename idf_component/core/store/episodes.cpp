#include "store/episodes.hpp"

#include <algorithm>

#include "store/blobs.hpp"
#include "util/text.hpp"

namespace nimbus {
namespace {

constexpr size_t kWindow = 16 * 1024;
// Chat sessions leave this much space for the history, the facts and a voice note.
constexpr uint64_t kReserve = 1024 * 1024;

}  // namespace

std::string Episodes::key_of(std::string_view session_id) { return sha1_hex(session_id); }

Episodes::Episodes(port::Volume* card, std::string_view key, const Options& options)
    : volume_(card ? *card : port::flash()),
      journal_(volume_, (card ? "/mem/chat/" : "/data/chat/") + std::string(key) + ".jsonl",
               options) {}

bool Episodes::has_room() const { return volume_.free_bytes() >= kReserve; }

std::optional<int64_t> Episodes::open(const std::function<int64_t()>& take_number) {
  if ((!exists() && !has_room()) || !journal_.open()) return std::nullopt;
  std::optional<int64_t> number;
  const auto find_number = [&](Json record, size_t, size_t) {
    return !(number = record["session_id"].integer());
  };
  if (!journal_.read(find_number)) return std::nullopt;
  if (number) return number;
  Buffer record;
  JsonWriter(record).object().integer("session_id", *(number = take_number())).end_object();
  return journal_.append(record) ? number : std::nullopt;
}

std::string Episodes::append(const Buffer& episode) {
  const auto offset = has_room() ? journal_.append(episode) : std::nullopt;
  return offset ? std::to_string(*offset) + ":" + std::to_string(episode.size()) : "";
}

JsonDocument Episodes::read(std::string_view place) const {
  const int64_t offset = parse_integer(take_until(place, ':')).value_or(-1);
  const int64_t length = parse_integer(place).value_or(-1);
  const bool fits = offset >= 0 && length > 0 && length <= int64_t(journal_.size()) - offset;
  return fits ? journal_.read_at(offset, length) : JsonDocument();
}

bool Episodes::newest_first(const std::function<bool(Json)>& visit) const {
  bool wants_more = true;
  const auto take = [&](Json record, size_t, size_t) {
    return wants_more = !record["id"].exists() || visit(record);
  };
  for (size_t end = journal_.size(), window = kWindow; end > 0 && wants_more;) {
    const auto reached = journal_.read_backwards(end - std::min(end, window), end, take);
    if (!reached) return false;
    // No line fitted.
    if (*reached == end) window *= 2;
    end = *reached;
  }
  return true;
}

}  // namespace nimbus
