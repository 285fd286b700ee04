#include "web/request.hpp"

#include "util/text.hpp"

namespace nimbus {
namespace {

Buffer percent_decode(std::string_view text, char plus = ' ') {
  Buffer plain;
  for (size_t at = 0; at < text.size(); ++at) {
    char byte = text[at] == '+' ? plus : text[at];
    if (byte == '%' && at + 2 < text.size() && hex_digit(text[at + 1]) >= 0 &&
        hex_digit(text[at + 2]) >= 0) {
      byte = static_cast<char>(hex_digit(text[at + 1]) * 16 + hex_digit(text[at + 2]));
      at += 2;
    }
    plain << std::string_view(&byte, 1);
  }
  return plain;
}

void add_form(std::string_view form, Buffer& json, JsonWriter& out) {
  while (!form.empty()) {
    std::string_view pair = take_until(form, '&');
    if (pair.empty()) continue;
    const Buffer name = percent_decode(take_until(pair, '=')), value = percent_decode(pair);
    if (!name.ok() || !value.ok()) json.fail();
    out.text(name.view(), value.view());
  }
}

void add_members(Json object, Buffer& json, JsonWriter& out) {
  for (const Json member : object.members()) {
    if (member.is_missing()) continue;
    Buffer spelling;
    if (const auto flag = member.boolean()) {
      spelling << (*flag ? "1" : "0");
    } else if (!member.is_string()) {
      JsonWriter(spelling).copy(member);
    }
    if (!spelling.ok()) json.fail();
    out.text(member.key(), member.is_string() ? member.text() : spelling.view());
  }
}

}  // namespace

Response Response::error(int status, std::string_view message) {
  Response response{status, {}};
  JsonWriter(response.body).object().text("error", message).end_object();
  return response;
}

Response Response::ok() { return {200, Buffer("{\"ok\":true}")}; }

std::string_view path_of(const HttpMessage& message) {
  std::string_view target = message.target.view();
  return take_until(target, '?');
}

Request::Request(const HttpMessage& message) : message(message) {
  Buffer json;
  JsonWriter out(json);
  out.object();
  std::string_view query = message.target.view();
  take_until(query, '?');
  add_form(query, json, out);
  const std::string_view body = message.body.view();
  // curl labels every body a form unless told otherwise.
  const bool labelled = starts_with(lowercase(message.header("content-type")), "application/json");
  if (starts_with(trim(body), "{") || (labelled && !body.empty())) {
    const JsonDocument object(body);
    out_of_memory_ = object.out_of_memory();
    if (!object.root().is_object()) return;
    add_members(object.root(), json, out);
  } else {
    add_form(body, json, out);
  }
  out.end_object();
  if (json.ok()) parameters_ = JsonDocument(json.view());
  out_of_memory_ = !parameters().exists();
}

std::optional<int64_t> Request::integer(std::string_view name) const {
  return parse_integer(text(name));
}

Buffer Request::path_part(int number) const {
  std::string_view rest = path_of(message);
  for (; number > 0; --number) take_until(rest, '/');
  return percent_decode(take_until(rest, '/'), '+');
}

JsonDocument Request::typed() const {
  if (JsonDocument body(message.body.view()); body.root().is_object()) return body;
  Buffer json;
  JsonWriter(json).copy(parameters());
  return JsonDocument(json.view());
}

JsonDocument Request::numbers() const {
  Buffer json;
  JsonWriter out(json);
  out.object();
  for (const Json member : parameters().members()) {
    const JsonDocument value(member.text());
    if (value.root().number()) out.key(member.key()).copy(value.root());
  }
  out.end_object();
  return JsonDocument(json.view());
}

}  // namespace nimbus
