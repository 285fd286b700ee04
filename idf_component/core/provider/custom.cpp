#include "provider/custom.hpp"

#include "util/assets.hpp"
#include "util/text.hpp"

namespace nimbus {
namespace {

void write_round(JsonWriter& out, const std::vector<ToolUse>& round) {
  out.object().text("role", "assistant").key("content").null().key("tool_calls").array();
  for (const ToolUse& use : round) {
    out.object().text("id", use.id).text("type", "function").key("function").object();
    out.text("name", use.name).text("arguments", use.arguments.view()).end_object().end_object();
  }
  out.end_array().end_object();
  for (const ToolUse& use : round) {
    out.object().text("role", "tool").text("tool_call_id", use.id);
    out.text("content", use.result.view()).end_object();
  }
}

void write_tools(JsonWriter& out, const Question& question, bool is_plain) {
  offer_tools(out, question, [&](const ToolOffer& tool) {
    out.object().text("type", "function").key("function").object().text("name", tool.name);
    tool.write_schema(out.text("description", tool.description).key("parameters"));
    out.end_object().end_object();
  });
  if (is_plain) return;
  out.key("tool_choice");
  if (!question.must_finish) return void(out.text("required"));
  out.object().text("type", "function").key("function").object().text("name", kTurnTool);
  out.end_object().end_object();
}

void write(JsonWriter& out, const Question& question, bool is_plain) {
  const bool wants_json = question.form == Question::Form::Turn && !question.uses_tools();
  Buffer system(question.instructions.view());
  if (wants_json && is_plain) {
    JsonWriter(system << "\n\n"
                      << prompt_text("schema") << "\n")
        .compact(asset("turn_schema.json"));
  }
  if (!system.ok()) out.fail();
  out.key("messages").array();
  out.object().text("role", "system").text("content", system.view()).end_object();
  out.object().text("role", "user").text("content", question.input.view()).end_object();
  for (const auto& round : question.rounds) write_round(out, round);
  out.end_array();
  if (question.listening) out.key("stream_options").raw("{\"include_usage\":true}");
  if (question.uses_tools()) return write_tools(out, question, is_plain);
  if (!wants_json || is_plain) return;
  out.key("response_format").object().text("type", "json_schema");
  write_turn_format(out.key("json_schema").object());
  out.end_object().end_object();
}

ProviderAnswer judge(Json choice, Json message) {
  const std::string_view reason = choice["finish_reason"].text();
  if (!message["refusal"].text().empty() || reason == "content_filter") {
    return ProviderAnswer::refusal();
  }
  return reason == "length" ? ProviderAnswer::incomplete() : ProviderAnswer();
}

ProviderAnswer read(Json response) {
  const Json choice = *response["choices"].items().begin(), message = choice["message"];
  ProviderAnswer answer = judge(choice, message);
  if (!answer.ok()) return answer;
  for (const Json call : message["tool_calls"].items()) {
    const Json function = call["function"];
    answer.take_call(call["id"].text(), function["name"].text(),
                     Buffer(function["arguments"].text()));
  }
  if (answer.calls.empty() && !answer.has_content && message["content"].is_string()) {
    answer.take_text(message["content"].text());
  }
  answer.take_usage(response["usage"], "prompt_tokens", "completion_tokens");
  return answer;
}

std::string_view read_event(Json event, ProviderAnswer& answer) {
  const Json choice = *event["choices"].items().begin();
  if (auto ending = judge(choice, choice["delta"]); !ending.ok()) answer = std::move(ending);
  answer.has_content |= !choice["finish_reason"].text().empty();
  answer.take_usage(event["usage"], "prompt_tokens", "completion_tokens");
  return choice["delta"]["content"].text();
}

}  // namespace

const Wire kCustom{"custom", "/v1/chat/completions", write, read, read_event, true};

}  // namespace nimbus
