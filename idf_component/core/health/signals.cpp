#include "health/signals.hpp"

#include <algorithm>
#include <mutex>

#include "util/log.hpp"
#include "util/text.hpp"

namespace nimbus {
namespace {

constexpr size_t kWindow = 100;
constexpr size_t kWarningsMax = 8;
constexpr int kRepeats = 3;
constexpr int64_t kPatternMs = 86400000;

bool is_like(const Signals::Signal& one, const Signals::Signal& other) {
  return one.kind == other.kind && std::string_view(one.subject) == other.subject;
}

}  // namespace

void Signals::emit(std::string_view kind, std::string_view subject) {
  if (!settings_.is_on("cortexOn")) return;
  Signal signal{kind, {}, port::uptime_ms(), false};
  cap_utf8(subject, sizeof signal.subject - 1).copy(signal.subject, sizeof signal.subject);
  std::lock_guard guard(lock_);
  window_.reserve(kWindow);
  if (window_.size() == kWindow) window_.erase(window_.begin());
  window_.push_back(signal);
}

std::optional<Signals::Signal> Signals::repeated() const {
  const int64_t since = port::uptime_ms() - kPatternMs;
  for (auto signal = window_.rbegin(); signal != window_.rend(); ++signal) {
    const auto counts = [&](const Signal& other) {
      return !other.is_observed && other.at_ms > since && is_like(*signal, other);
    };
    if (is_one_of(signal->kind,
                  {"call_failed", "tool_failed", "worker_failed", "context_warning"}) &&
        std::count_if(window_.begin(), window_.end(), counts) >= kRepeats) {
      return *signal;
    }
  }
  return std::nullopt;
}

void Signals::mark_observed(const Signal& like) {
  std::lock_guard guard(lock_);
  for (Signal& signal : window_) signal.is_observed |= is_like(signal, like);
}

void Signals::warn(std::string_view chat, bool is_near_limit) {
  const auto known = std::find(crowded_chats_.begin(), crowded_chats_.end(), chat);
  is_near_limit = is_near_limit && settings_.is_on("cortexOn");
  if (is_near_limit == (known != crowded_chats_.end())) return;
  if (is_near_limit) {
    log_warning("cortex", "chat %s is near its context limit", std::string(chat).c_str());
    emit("context_warning", chat);
  }
  std::lock_guard guard(lock_);
  if (!is_near_limit) return void(crowded_chats_.erase(known));
  if (crowded_chats_.size() == kWarningsMax) crowded_chats_.erase(crowded_chats_.begin());
  crowded_chats_.emplace_back(chat);
}

bool Signals::has_warnings() const {
  std::lock_guard guard(lock_);
  return !crowded_chats_.empty();
}

void Signals::write_summary(JsonWriter& out) const {
  std::lock_guard guard(lock_);
  out.texts("warnings", crowded_chats_).integer("signalCount", window_.size());
}

void Signals::write_window(JsonWriter& out) const {
  std::lock_guard guard(lock_);
  out.key("signals").array();
  for (auto signal = window_.rbegin(); signal != window_.rend(); ++signal) {
    out.object().text("kind", signal->kind).text("subject", signal->subject);
    out.integer("uptime", signal->at_ms).end_object();
  }
  out.end_array();
}

}  // namespace nimbus
