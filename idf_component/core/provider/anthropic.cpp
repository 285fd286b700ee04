#include "provider/anthropic.hpp"

#include "util/text.hpp"

namespace nimbus {
namespace {

constexpr int64_t kMaxTokens = 8192;

void write_round(JsonWriter& out, const std::vector<ToolUse>& round) {
  out.object().text("role", "assistant").key("content").array();
  for (const ToolUse& use : round) {
    out.object().text("type", "tool_use").text("id", use.id).text("name", use.name).key("input");
    // An earlier round may come from a provider that let malformed arguments through.
    const JsonDocument arguments(use.arguments.view());
    if (arguments.out_of_memory()) out.fail();
    (arguments.root().is_object() ? out.copy(arguments.root()) : out.raw("{}")).end_object();
  }
  out.end_array().end_object().object().text("role", "user").key("content").array();
  for (const ToolUse& use : round) {
    out.object().text("type", "tool_result").text("tool_use_id", use.id);
    out.text("content", use.result.view()).boolean("is_error", use.has_failed).end_object();
  }
  out.end_array().end_object();
}

void write(JsonWriter& out, const Question& question, bool is_plain) {
  out.integer("max_tokens", kMaxTokens).text("system", question.instructions.view());
  out.key("messages").array();
  out.object().text("role", "user").text("content", question.input.view()).end_object();
  for (const auto& round : question.rounds) write_round(out, round);
  out.end_array();
  if (question.form == Question::Form::Text) return;
  offer_tools(out, question, [&](const ToolOffer& tool) {
    out.object().text("name", tool.name).text("description", tool.description);
    tool.write_schema(out.key("input_schema"));
    out.end_object();
  });
  // Some models refuse to be made to call a tool.
  if (is_plain) return;
  const bool may_choose = question.uses_tools() && !question.must_finish;
  out.key("tool_choice").object().text("type", may_choose ? "any" : "tool");
  if (!may_choose) out.text("name", kTurnTool);
  out.end_object();
}

ProviderAnswer judge(std::string_view stop_reason) {
  if (stop_reason == "refusal") return ProviderAnswer::refusal();
  const bool is_whole = is_one_of(stop_reason, {"end_turn", "tool_use", "stop_sequence"});
  return is_whole ? ProviderAnswer() : ProviderAnswer::incomplete();
}

ProviderAnswer read(Json response) {
  ProviderAnswer answer = judge(response["stop_reason"].text());
  if (!answer.ok()) return answer;
  bool has_text = false;
  for (const Json block : response["content"].items()) {
    has_text |= block["type"].text() == "text";
    if (block["type"].text() != "tool_use") continue;
    Buffer arguments;
    JsonWriter(arguments).copy(block["input"]);
    answer.take_call(block["id"].text(), block["name"].text(), std::move(arguments));
  }
  if (answer.calls.empty() && !answer.has_content && has_text) {
    const Buffer text = text_of_blocks(response["content"]);
    if (!text.ok()) return ProviderAnswer::out_of_memory();
    answer.take_text(text.view());
  }
  answer.take_usage(response["usage"], "input_tokens", "output_tokens");
  return answer;
}

std::string_view read_event(Json event, ProviderAnswer& answer) {
  const std::string_view type = event["type"].text();
  if (is_one_of(type, {"message_delta", "error"})) {
    if (auto ending = judge(event["delta"]["stop_reason"].text()); !ending.ok())
      answer = std::move(ending);
  }
  answer.has_content |= type == "message_stop";
  answer.take_usage((type == "message_start" ? event["message"] : event)["usage"], "input_tokens",
                    "output_tokens");
  return event["delta"]["type"].text() == "text_delta" ? event["delta"]["text"].text() : "";
}

}  // namespace

Buffer text_of_blocks(Json content) {
  Buffer text;
  for (const Json block : content.items()) {
    if (block["type"].text() == "text") text << block["text"].text();
  }
  return text;
}

const Wire kAnthropic{"anthropic", "/v1/messages", write, read, read_event, true, 1};

}  // namespace nimbus
