// An `orch_turn` as the device understood it, and the parser that makes one. Only the three
// required strings can fail a turn; any other defect costs just its own item.
#pragma once

#include <array>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "agent/device_action.hpp"
#include "agent/parse_notes.hpp"
#include "util/json.hpp"

namespace nimbus {

// The hours that a `ttl` name stands for.
std::optional<int64_t> ttl_hours_of(std::string_view name);

struct MemoryWrite {
  void write(JsonWriter& out) const;

  std::string_view content;
  double importance;
  bool permanent;
  // Each is "" when none was named.
  std::string_view ttl, type;
};

struct SessionOp {
  void write(JsonWriter& out) const;

  std::string_view op, id, task, message;
  std::string provider;
  std::string_view model, skill, name, project;
  std::vector<std::string_view> attach;
};

struct ScratchpadChange {
  std::optional<std::string_view> active;
  std::array<std::optional<std::vector<std::string_view>>, 3> tiers;
};

struct Turn {
  explicit Turn(std::string_view text);

  bool ok() const { return error.empty(); }
  // Writes `ok`, then `error` and `field`, or `turn` and `notes`.
  void write_members(JsonWriter& out) const;

  // Owns the text that the views below point into.
  JsonDocument document;
  // JsonError, NotObject, MissingField, WrongType or OutOfMemory.
  std::string_view error = "";
  std::string_view error_field = "";
  ParseNotes notes;

  // `reply` and `ask` are also set after an error, where they were readable.
  std::string_view reply, memory, ask;
  std::vector<DeviceAction> device;
  std::vector<MemoryWrite> mem_write;
  std::vector<std::string_view> mem_query;
  std::vector<SessionOp> session_ops;
  std::optional<ScratchpadChange> scratchpad;
  // The older spellings: `spawn` holds spawn operations, `await` one job.
  std::vector<SessionOp> spawn;
  std::vector<std::string_view> await;
};

}  // namespace nimbus
