#include "agent/turn.hpp"

#include <algorithm>

#include "store/fact.hpp"
#include "store/scratchpad.hpp"
#include "util/text.hpp"

namespace nimbus {
namespace {

constexpr int kDepthMax = 10;
constexpr size_t kItemsMax = 6;
constexpr size_t kDeviceActionsMax = 32;
constexpr size_t kMemoryMax = 1200;
constexpr size_t kLongTextMax = 4095;
constexpr size_t kAttachmentsMax = 4;
constexpr size_t kAttachmentMax = 73;

// Keeps the first `limit` items that `parse` accepts. It returns nothing for the others.
template <typename Parse>
auto parse_list(Json list, const std::string& field, size_t limit, ParseNotes& notes,
                std::string_view requirement, Parse parse) {
  std::vector<typename decltype(parse(list, field))::value_type> kept;
  if (!list.is_missing() && !list.is_array()) notes.add(field, "ignored, not an array");
  size_t index = 0;
  for (const Json item : list.items()) {
    const std::string where = ParseNotes::item(field, index++);
    if (kept.size() == limit) {
      notes.add(where, "dropped with all after it, over the limit of " + std::to_string(limit));
      break;
    }
    if (auto parsed = parse(item, where)) {
      kept.push_back(std::move(*parsed));
    } else {
      notes.add(where, "dropped, needs " + std::string(requirement));
    }
  }
  return kept;
}

enum class Spaces { Trimmed, Kept };

std::vector<std::string_view> parse_texts(Json list, const std::string& field, size_t limit,
                                          size_t bytes, Spaces spaces, ParseNotes& notes) {
  return parse_list(list, field, limit, notes, "text",
                    [&](Json item, const std::string& where) -> std::optional<std::string_view> {
                      const auto text = spaces == Spaces::Trimmed ? trim(item.text()) : item.text();
                      if (text.empty()) return std::nullopt;
                      return notes.cap(text, bytes, where);
                    });
}

std::optional<MemoryWrite> parse_write(Json item, const std::string& where, ParseNotes& notes) {
  if (item["content"].text().empty()) return std::nullopt;
  const double asked = item["importance"].number().value_or(0.5);
  const double importance = asked <= 0 ? 0 : std::min(asked, 1.0);
  if (importance != asked) notes.add(where + ".importance", "clamped to 0..1");
  const std::string_view ttl = item["ttl"].text();
  if (!ttl.empty() && !ttl_hours_of(ttl)) notes.add(where + ".ttl", "ignored, unknown name");
  const std::string_view type = item["type"].text();
  const bool is_type = FactState().set_type(type);
  if (!type.empty() && !is_type) notes.add(where + ".type", "ignored, unknown name");
  return MemoryWrite{notes.cap(item["content"].text(), Fact::kContentMax, where + ".content"),
                     importance, item["permanent"].boolean().value_or(false),
                     ttl_hours_of(ttl) ? ttl : "", is_type ? type : ""};
}

SessionOp parse_op(std::string_view op, Json item, const std::string& where, ParseNotes& notes) {
  const auto field = [&](const char* name, size_t bytes) {
    return notes.cap(item[name].text(), bytes, where + "." + name);
  };
  return {op,
          field("id", 15),
          field("task", kLongTextMax),
          field("message", kLongTextMax),
          lowercase(field("provider", 15)),
          field("model", 39),
          field("skill", 23),
          field("name", 23),
          field("project", 24),
          parse_texts(item["attach"], where + ".attach", kAttachmentsMax, kAttachmentMax,
                      Spaces::Kept, notes)};
}

std::optional<ScratchpadChange> parse_scratchpad(Json pad, ParseNotes& notes) {
  if (!pad.is_object()) {
    if (!pad.is_missing()) notes.add("scratchpad", "ignored, not an object");
    return std::nullopt;
  }
  ScratchpadChange change;
  if (pad["active"].is_string()) {
    change.active = notes.cap(pad["active"].text(), Scratchpad::kActiveMax, "scratchpad.active");
  }
  for (size_t tier = 0; tier < change.tiers.size(); ++tier) {
    const std::string name(Scratchpad::kTierNames[tier]);
    auto items = parse_texts(pad[name], "scratchpad." + name, Scratchpad::kTierItems,
                             Scratchpad::kItemMax, Spaces::Trimmed, notes);
    if (pad[name].is_array()) change.tiers[tier] = std::move(items);
  }
  return change;
}

void parse_optional_fields(Turn& turn) {
  const Json root = turn.document.root();
  ParseNotes& notes = turn.notes;
  turn.device = parse_list(root["device"], "device", kDeviceActionsMax, notes, "an object",
                           [](Json item, const std::string&) -> std::optional<DeviceAction> {
                             if (!item.is_object()) return std::nullopt;
                             return validate_device_action(item);
                           });
  turn.mem_write = parse_list(
      root["mem_write"], "mem_write", kItemsMax, notes, "text in content",
      [&](Json item, const std::string& where) { return parse_write(item, where, notes); });
  turn.mem_query =
      parse_texts(root["mem_query"], "mem_query", kItemsMax, kLongTextMax, Spaces::Trimmed, notes);
  turn.session_ops =
      parse_list(root["session_ops"], "session_ops", kItemsMax, notes, "a known op",
                 [&](Json item, const std::string& where) -> std::optional<SessionOp> {
                   const std::string_view op = item["op"].text();
                   if (!is_one_of(op, {"spawn", "terminate", "tell", "poll", "list"})) return {};
                   return parse_op(op, item, where, notes);
                 });
  turn.scratchpad = parse_scratchpad(root["scratchpad"], notes);
  turn.spawn = parse_list(root["spawn"], "spawn", kItemsMax, notes, "text in task",
                          [&](Json item, const std::string& where) -> std::optional<SessionOp> {
                            if (item["task"].text().empty()) return std::nullopt;
                            return parse_op("spawn", item, where, notes);
                          });
  turn.await = parse_texts(root["await"], "await", 1, 15, Spaces::Trimmed, notes);
}

void write_ops(JsonWriter& out, std::string_view name, const std::vector<SessionOp>& ops) {
  out.key(name).array();
  for (const SessionOp& op : ops) op.write(out);
  out.end_array();
}

void write_scratchpad(JsonWriter& out, const ScratchpadChange& change) {
  out.object().key("active");
  change.active ? out.text(*change.active) : out.null();
  for (size_t tier = 0; tier < change.tiers.size(); ++tier) {
    const std::string_view name = Scratchpad::kTierNames[tier];
    change.tiers[tier] ? out.texts(name, *change.tiers[tier]) : out.key(name).null();
  }
  out.end_object();
}

}  // namespace

std::optional<int64_t> ttl_hours_of(std::string_view name) {
  if (name == "session") return 12;
  if (name == "days") return 96;
  if (name == "weeks") return 504;
  if (name == "months") return 2160;
  if (name == "permanent") return FactState::kNoExpiry;
  return std::nullopt;
}

Turn::Turn(std::string_view text) : document(text, kDepthMax, JsonDocument::Trailing::Ignored) {
  const Json root = document.root();
  reply = root["reply"].text();
  ask = root["ask"].text();
  if (!root.is_object()) {
    error = document.out_of_memory() ? "OutOfMemory" : root.exists() ? "NotObject" : "JsonError";
    return;
  }
  for (const std::string_view field : {"reply", "memory", "ask"}) {
    if (root[field].is_string()) continue;
    error = root[field].is_missing() ? "MissingField" : "WrongType";
    error_field = field;
    return;
  }
  memory = notes.cap(root["memory"].text(), kMemoryMax, "memory");
  parse_optional_fields(*this);
}

void SessionOp::write(JsonWriter& out) const {
  out.object().text("op", op).text("id", id).text("task", task);
  if (!message.empty()) out.text("message", message);
  out.text("provider", provider).text("model", model).text("skill", skill);
  out.text("name", name).text("project", project).texts("attach", attach).end_object();
}

void MemoryWrite::write(JsonWriter& out) const {
  out.object().text("content", content).number("importance", importance);
  out.boolean("permanent", permanent);
  if (!ttl.empty()) out.text("ttl", ttl);
  if (!type.empty()) out.text("type", type);
  out.end_object();
}

void Turn::write_members(JsonWriter& out) const {
  out.boolean("ok", ok());
  if (!ok()) {
    out.text("error", error);
    if (!error_field.empty()) out.text("field", error_field);
    return;
  }
  out.key("turn").object().text("reply", reply).text("memory", memory).text("ask", ask);
  out.key("device").array();
  for (const DeviceAction& action : device) action.write(out);
  out.end_array().key("mem_write").array();
  for (const MemoryWrite& item : mem_write) item.write(out);
  out.end_array().texts("mem_query", mem_query);
  write_ops(out, "session_ops", session_ops);
  out.key("scratchpad");
  if (scratchpad) {
    write_scratchpad(out, *scratchpad);
  } else {
    out.null();
  }
  if (!spawn.empty()) write_ops(out, "spawn", spawn);
  if (!await.empty()) out.texts("await", await);
  out.end_object().key("notes").array();
  for (std::string_view rest = notes.lines(); !rest.empty();) out.text(take_until(rest, '\n'));
  out.end_array();
}

}  // namespace nimbus
