#include "store/moved_chats.hpp"

#include "util/log.hpp"
#include "util/text.hpp"

namespace nimbus {
namespace {

// "old:new," for each.
constexpr const char* kMoves = "tgMoved";

template <typename Visit>
void for_each_move(const Settings& settings, Visit visit) {
  const std::string stored = settings.get(kMoves);
  for (std::string_view rest = stored; !rest.empty();) {
    std::string_view to = take_until(rest, ',');
    const std::string_view from = take_until(to, ':');
    if (settings.allows_chat(from)) visit(from, to);
  }
}

}  // namespace

std::string own_id_of(const Settings& settings, std::string_view telegram_id) {
  std::string found(telegram_id);
  for_each_move(settings, [&](auto from, auto to) { found = to == telegram_id ? from : found; });
  return found;
}

std::string telegram_id_of(const Settings& settings, std::string_view own_id) {
  std::string found(own_id);
  for_each_move(settings, [&](auto from, auto to) { found = from == own_id ? to : found; });
  return found;
}

void note_move(Settings& settings, int64_t from, int64_t to) {
  const std::string old_id = std::to_string(from), new_id = std::to_string(to);
  if (!settings.allows_chat(old_id) || telegram_id_of(settings, old_id) == new_id) return;
  std::string kept;
  for_each_move(settings, [&](auto a, auto b) { kept.append(a).append(":").append(b) += ','; });
  log_info("telegram", "chat %s has moved to %s", old_id.c_str(), new_id.c_str());
  settings.set(kMoves, kept + old_id + ":" + new_id + ",");
}

}  // namespace nimbus
