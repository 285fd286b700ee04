#include "provider/openai.hpp"

#include "util/text.hpp"

namespace nimbus {
namespace {

void write_rounds(JsonWriter& out, const Question& question) {
  out.array().object().text("role", "user").text("content", question.input.view()).end_object();
  for (const auto& round : question.rounds) {
    for (const ToolUse& use : round) {
      out.object().text("type", "function_call").text("call_id", use.id).text("name", use.name);
      out.text("arguments", use.arguments.view()).end_object();
    }
    for (const ToolUse& use : round) {
      out.object().text("type", "function_call_output").text("call_id", use.id);
      out.text("output", use.result.view()).end_object();
    }
  }
  out.end_array();
}

void write_tools(JsonWriter& out, const Question& question) {
  offer_tools(out, question, [&](const ToolOffer& tool) {
    out.object().text("type", "function").text("name", tool.name);
    out.text("description", tool.description).boolean("strict", tool.is_turn());
    tool.write_schema(out.key("parameters"));
    out.end_object();
  });
  out.key("tool_choice");
  if (!question.must_finish) return void(out.text("required"));
  out.object().text("type", "function").text("name", kTurnTool).end_object();
}

// Nothing is stored at the provider, so no half-finished exchange can spoil a later turn.
void write(JsonWriter& out, const Question& question, bool) {
  out.text("instructions", question.instructions.view()).key("input");
  question.rounds.empty() ? void(out.text(question.input.view())) : write_rounds(out, question);
  out.boolean("store", false);
  if (question.uses_tools()) return write_tools(out, question);
  if (question.form == Question::Form::Text) return;
  write_turn_format(out.key("text").object().key("format").object().text("type", "json_schema"));
  out.end_object().end_object();
}

// Reasoning items and commentary can come first, so the answer is the last text.
ProviderAnswer read(Json response) {
  if (response["status"].text() != "completed") return ProviderAnswer::incomplete();
  ProviderAnswer answer;
  Json last;
  for (const Json item : response["output"].items()) {
    if (item["type"].text() == "function_call") {
      answer.take_call(item["call_id"].text(), item["name"].text(),
                       Buffer(item["arguments"].text()));
    }
    if (item["type"].text() != "message") continue;
    for (const Json part : item["content"].items()) last = part;
  }
  if (last["type"].text() == "refusal") return ProviderAnswer::refusal();
  if (answer.calls.empty() && !answer.has_content && last["text"].is_string()) {
    answer.take_text(last["text"].text());
  }
  answer.take_usage(response["usage"], "input_tokens", "output_tokens");
  return answer;
}

std::string_view read_event(Json event, ProviderAnswer& answer) {
  const std::string_view type = event["type"].text();
  if (type == "response.refusal.delta") answer = ProviderAnswer::refusal();
  if (is_one_of(type, {"response.incomplete", "response.failed", "error"}))
    answer = ProviderAnswer::incomplete();
  answer.has_content |= type == "response.completed";
  answer.take_usage(event["response"]["usage"], "input_tokens", "output_tokens");
  return type == "response.output_text.delta" ? event["delta"].text() : "";
}

}  // namespace

const Wire kOpenAi{"openai", "/v1/responses", write, read, read_event, false};

}  // namespace nimbus
