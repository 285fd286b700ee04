// What is asked of a model and what it answers, in no provider's format. A question carries its
// earlier tool rounds whole, so any provider can take over at any round.
#pragma once

#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "net/http_client.hpp"

namespace nimbus {

constexpr std::string_view kTurnTool = "orch_turn";

struct ToolUse {
  // The name is as on the wire.
  std::string id, name;
  Buffer arguments;
  Buffer result = Buffer();
  bool has_failed = false;
};

// Someone who takes a text answer as it is made.
struct Listening {
  std::function<void(std::string_view)> on_text;
  Cancellation& cancellation;
};

struct Question {
  enum class Form { Text, Turn };

  bool uses_tools() const { return !tools.empty(); }

  Form form;
  const Buffer& instructions;
  const Buffer& input;
  // Descriptions as in data/tools.json. With any, the turn comes as a call of `orch_turn`.
  std::vector<std::string_view> tools = {};
  std::vector<std::vector<ToolUse>> rounds = {};
  bool must_finish = false;
  // The host to try first, and the model to use there in place of its setting.
  std::string host = "", model = "";
  std::optional<double> temperature = std::nullopt;
  const Listening* listening = nullptr;
};

struct ProviderAnswer {
  static ProviderAnswer failure(std::string problem);
  // A failure that another provider must not be asked to put right.
  static ProviderAnswer verdict(std::string problem);
  static ProviderAnswer out_of_memory();
  static ProviderAnswer refusal();
  static ProviderAnswer incomplete() { return failure("incomplete answer"); }

  bool ok() const { return problem.empty(); }
  int64_t tokens() const { return input_tokens + output_tokens; }
  // Keeps a count that `usage` does not name.
  void take_usage(Json usage, std::string_view input_name, std::string_view output_name);
  void take_text(std::string_view text);
  // A call of `orch_turn` becomes the content.
  void take_call(std::string_view id, std::string_view name, Buffer arguments);

  // In words. What follows a colon is the provider's own, without any key.
  std::string problem;
  bool is_verdict = false;
  // Asking again will not help.
  bool is_lasting = false;
  Buffer content;
  bool has_content = false;
  std::vector<ToolUse> calls;
  std::string host, model;
  int64_t input_tokens = 0;
  int64_t output_tokens = 0;
};

// One provider's format.
struct Wire {
  std::string_view host;
  std::string_view path;
  // Writes the request's members. `is_plain` leaves out what some models or hosts refuse.
  void (*write)(JsonWriter& out, const Question& question, bool is_plain);
  ProviderAnswer (*read)(Json response);
  // Returns the text that a streamed event adds. The last one sets `has_content`, or a problem.
  std::string_view (*read_event)(Json event, ProviderAnswer& answer);
  bool has_plain_form;
  double highest_temperature = 2;
};

// Providers allow no dots. No two names give the same result.
std::string wire_name(std::string_view tool);

// Calls `write` for each of the question's tools, and for `orch_turn`. It is to call
// `write_schema` where the schema goes.
struct ToolOffer {
  void write_schema(JsonWriter& out) const;
  bool is_turn() const { return !schema.exists(); }

  std::string name;
  std::string_view description;
  Json schema;
};
void offer_tools(JsonWriter& out, const Question& question,
                 const std::function<void(const ToolOffer&)>& write);

// Writes the members `name`, `strict` and `schema`.
void write_turn_format(JsonWriter& out);

}  // namespace nimbus
