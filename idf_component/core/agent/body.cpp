#include "agent/body.hpp"

#include <mutex>

#include "util/log.hpp"
#include "util/text.hpp"

namespace nimbus {
namespace {

Buffer json_of(const DeviceAction& action) {
  Buffer json;
  JsonWriter out(json);
  action.write(out);
  return json;
}

}  // namespace

bool Body::merge_config(const DeviceAction& action) {
  const JsonDocument stored(settings_.get("deviceConfig")), changes(json_of(action).view());
  if (stored.out_of_memory() || !changes.root().exists()) return false;
  Buffer merged;
  JsonWriter out(merged);
  out.object();
  for (const Json member : stored.root().members()) {
    if (!changes[member.key()].exists()) out.key(member.key()).copy(member);
  }
  for (const Json member : changes.root().members()) {
    if (member.key() != "type") out.key(member.key()).copy(member);
  }
  out.end_object();
  bool is_stored = merged.ok() && settings_.set("deviceConfig", merged.view());
  // The owner's setting of the same name would hide this newer choice.
  for (const DeviceAction::Field& field : action.fields) {
    if (is_stored && settings_.is_editable(field.name) && !settings_.get(field.name).empty()) {
      is_stored = settings_.set(field.name, "");
    }
  }
  return is_stored;
}

std::string Body::apply(const DeviceAction& action) {
  if (is_one_of(action.type, {"led", "lights"})) {
    std::lock_guard guard(lock_);
    lights_ = json_of(action);
  } else if (action.type == "screen") {
    std::lock_guard guard(lock_);
    screen_ = Buffer(std::get<std::string_view>(action.fields[0].value));
  } else if (action.type == "config") {
    if (!merge_config(action)) return "it could not be stored";
  } else if (action.type == "reboot") {
    wants_restart = true;
  } else {
    return action.type == "unsupported" ? "no such action"
                                        : "only the owner may change that, on the web page";
  }
  log_info("device", "%s", std::string(action.type).c_str());
  return "";
}

bool Body::shows_text() const {
  std::lock_guard guard(lock_);
  return !screen_.empty();
}

void Body::write_members(JsonWriter& out) const {
  {
    std::lock_guard guard(lock_);
    out.key("lights").raw(lights_.ok() && !lights_.empty() ? lights_.view() : "null");
    out.text("screen", screen_.view());
  }
  out.key("config").copy(JsonDocument(settings_.get("deviceConfig")).root());
}

}  // namespace nimbus
