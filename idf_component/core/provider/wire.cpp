#include "provider/wire.hpp"

#include "util/assets.hpp"
#include "util/text.hpp"

namespace nimbus {
namespace {

constexpr size_t kLabelMax = 128;

}  // namespace

ProviderAnswer ProviderAnswer::failure(std::string problem) {
  ProviderAnswer answer;
  answer.problem = std::move(problem);
  return answer;
}

ProviderAnswer ProviderAnswer::verdict(std::string problem) {
  ProviderAnswer answer = failure(std::move(problem));
  answer.is_verdict = true;
  return answer;
}

ProviderAnswer ProviderAnswer::refusal() {
  ProviderAnswer answer = verdict("the model refused");
  answer.is_lasting = true;
  return answer;
}

ProviderAnswer ProviderAnswer::out_of_memory() {
  return verdict(describe(HttpFailure::OutOfMemory));
}

void ProviderAnswer::take_usage(Json usage, std::string_view input_name,
                                std::string_view output_name) {
  input_tokens = usage[input_name].integer().value_or(input_tokens);
  output_tokens = usage[output_name].integer().value_or(output_tokens);
}

void ProviderAnswer::take_text(std::string_view text) {
  if (!ok()) return;
  content = Buffer(text);
  has_content = true;
  if (!content.ok()) *this = out_of_memory();
}

void ProviderAnswer::take_call(std::string_view id, std::string_view name, Buffer arguments) {
  if (!arguments.ok()) *this = out_of_memory();
  if (!ok()) return;
  if (name == kTurnTool) return take_text(arguments.view());
  calls.push_back({std::string(cap_utf8(id, kLabelMax)), std::string(cap_utf8(name, kLabelMax)),
                   std::move(arguments)});
}

std::string wire_name(std::string_view tool) {
  std::string name;
  for (const char letter : tool) {
    if (letter == '_' || letter == '-') name += '-';
    name += letter == '.' ? '_' : letter;
  }
  return name;
}

void ToolOffer::write_schema(JsonWriter& out) const {
  is_turn() ? out.compact(asset("turn_schema.json")) : out.copy(schema);
}

void offer_tools(JsonWriter& out, const Question& question,
                 const std::function<void(const ToolOffer&)>& write) {
  out.key("tools").array();
  for (const std::string_view source : question.tools) {
    const JsonDocument tool(source);
    if (tool.out_of_memory()) return out.fail();
    write({wire_name(tool["name"].text()), tool["description"].text(), tool["inputSchema"]});
  }
  write({std::string(kTurnTool), prompt_text("turn_tool"), Json()});
  out.end_array();
}

void write_turn_format(JsonWriter& out) {
  out.text("name", kTurnTool).boolean("strict", true);
  out.key("schema").compact(asset("turn_schema.json"));
}

}  // namespace nimbus
