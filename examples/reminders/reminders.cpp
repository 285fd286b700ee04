#include "agent/reminders.hpp"

#include <algorithm>

#include "net/http_client.hpp"

namespace nimbus {
namespace {

constexpr size_t kTextMax = 100;
constexpr int64_t kMinutesMax = 7 * 24 * 60;
// The clock may be set at any time.
constexpr int64_t kClockCheckMs = 5000;

}  // namespace

Reminders::Reminders(World& world, Deliver deliver)
    : world_(world),
      deliver_(std::move(deliver)),
      file_(port::flash(), "/data/reminders.jsonl", world.options) {
  world.tools.add("reminder.add", [this](const ToolCall& call) { return add(call); });
  world.tools.add("reminder.list", [this](const ToolCall&) { return list(); });
  world.tools.add("weather.now", [this](const ToolCall& call) { return weather(call); });
}

void Reminders::load() {
  file_.open();
  file_.read([&](Json line, size_t, size_t) {
    waiting_.push_back({line["due"].integer().value_or(0), std::string(line["text"].text())});
    return true;
  });
}

int64_t Reminders::idle_ms() const {
  if (waiting_.empty()) return INT32_MAX;
  const int64_t left_s = waiting_[0].due - world_.calendar.now().value_or(0);
  return std::clamp<int64_t>(left_s * 1000, 0, kClockCheckMs);
}

void Reminders::step() {
  // Sent first: after a power cut, twice is better than never.
  deliver_("Reminder: " + waiting_[0].text);
  waiting_.erase(waiting_.begin());
  save();
}

ToolResult Reminders::add(const ToolCall& call) {
  const std::string_view text = call.arguments["text"].text();
  const int64_t minutes = call.arguments["minutes"].integer().value_or(0);
  const auto now = world_.calendar.now();
  if (text.size() > kTextMax) return ToolResult::invalid("text is too long");
  if (minutes < 1 || minutes > kMinutesMax) return ToolResult::invalid("minutes is out of range");
  if (!now) return ToolResult::failure("failed", "the clock is not set");
  if (int64_t(waiting_.size()) >= world_.settings.number("remindersMax")) {
    return ToolResult::failure("failed", "too many reminders");
  }
  const int64_t due = *now + minutes * 60;
  const auto is_later = [&](const Reminder& other) { return other.due > due; };
  const auto place = std::find_if(waiting_.begin(), waiting_.end(), is_later);
  const auto added = waiting_.insert(place, {due, std::string(text)});
  if (save()) return ToolResult::success("set");
  waiting_.erase(added);
  return ToolResult::not_stored();
}

ToolResult Reminders::list() const {
  return ToolResult::json([&](JsonWriter& out) {
    out.key("reminders").array();
    for (const Reminder& each : waiting_) out.text(each.text);
    out.end_array();
  });
}

ToolResult Reminders::weather(const ToolCall& call) const {
  const Service service{"https://api.weather.example"};
  const HttpResult answer = HttpConnection().fetch(service, {"GET", "/v1/now"}, call.deadline);
  if (!answer.succeeded()) return ToolResult::failure("failed", answer.describe());
  const auto celsius = JsonDocument(answer.body.view())["celsius"].integer();
  if (!celsius) return ToolResult::failure("failed", "the answer has no temperature");
  return ToolResult::success(std::to_string(*celsius) + " degrees");
}

bool Reminders::save() {
  return file_.rewrite([&](size_t index, JsonWriter& out) {
    if (index == waiting_.size()) return false;
    out.object().integer("due", waiting_[index].due).text("text", waiting_[index].text);
    out.end_object();
    return true;
  });
}

}  // namespace nimbus
