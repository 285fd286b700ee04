#include "util/json.hpp"

#include <cJSON.h>

#include <algorithm>
#include <cfloat>
#include <cmath>
#include <cstdio>
#include <cstring>

#include "port.hpp"
#include "util/json_syntax.hpp"
#include "util/log.hpp"
#include "util/text.hpp"

namespace nimbus {

namespace {

// Visits the place of each byte of well-formed JSON that is outside its strings.
template <typename Visit>
void for_each_outside_strings(std::string_view json, Visit visit) {
  bool is_inside = false;
  for (size_t at = 0; at < json.size(); ++at) {
    if (json[at] == '"') is_inside = !is_inside;
    if (!is_inside) visit(at);
    if (json[at] == '\\') ++at;
  }
}

}  // namespace

std::vector<std::string_view> objects_in(std::string_view array) {
  std::vector<std::string_view> objects;
  size_t depth = 0, start = 0;
  for_each_outside_strings(array, [&](size_t at) {
    if (array[at] == '{' && depth++ == 0) start = at;
    if (array[at] == '}' && --depth == 0) objects.push_back(array.substr(start, at + 1 - start));
  });
  return objects;
}

void install_json_allocator() {
  cJSON_Hooks hooks{allocate_bulk, port::release};
  cJSON_InitHooks(&hooks);
}

bool Json::is_missing() const { return !node_ || cJSON_IsNull(node_); }
bool Json::is_object() const { return cJSON_IsObject(node_); }
bool Json::is_array() const { return cJSON_IsArray(node_); }
bool Json::is_string() const { return cJSON_IsString(node_); }
std::string_view Json::key() const { return node_ && node_->string ? node_->string : ""; }
std::string_view Json::text() const { return is_string() ? node_->valuestring : ""; }
Json::Children Json::items() const { return {is_array() ? node_->child : nullptr}; }
Json::Children Json::members() const { return {is_object() ? node_->child : nullptr}; }
void Json::Iterator::operator++() { node = node->next; }

Json Json::operator[](std::string_view name) const {
  Json found;
  for (const Json member : members()) {
    if (member.key() == name) found = member;
  }
  return found;
}

std::optional<double> Json::number() const {
  if (!cJSON_IsNumber(node_)) return std::nullopt;
  return std::clamp(node_->valuedouble, -DBL_MAX, DBL_MAX);
}

std::optional<int64_t> Json::integer() const {
  const auto value = number();
  if (!value || std::fabs(*value) >= 0x1p53 || *value != std::floor(*value)) return std::nullopt;
  return static_cast<int64_t>(*value);
}

std::optional<bool> Json::boolean() const {
  if (!cJSON_IsBool(node_)) return std::nullopt;
  return cJSON_IsTrue(node_) != 0;
}

JsonDocument::JsonDocument(std::string_view text, int max_depth, Trailing trailing) {
  Buffer copy(text);
  out_of_memory_ = !copy.ok();
  if (copy.empty()) return;
  repair_utf8(copy.data(), copy.size());
  const size_t end = check_json_value(copy.data(), copy.size(), max_depth);
  if (end == 0 || (trailing == Trailing::Refused && !trim(text.substr(end)).empty())) return;
  root_.reset(cJSON_ParseWithLength(copy.data(), end));
  // The syntax is known to be good, which leaves cJSON one reason to fail.
  out_of_memory_ = !root_;
}

JsonDocument JsonDocument::required(std::string_view text) {
  JsonDocument document(text);
  if (!document.out_of_memory()) return document;
  log_error("json", "out of memory for a document that the firmware needs");
  std::abort();
}

void JsonDocument::Delete::operator()(cJSON* root) const { cJSON_Delete(root); }

JsonWriter& JsonWriter::raw(std::string_view json) {
  if (after_value_) out_ << ",";
  out_ << json;
  after_value_ = true;
  return *this;
}

JsonWriter& JsonWriter::compact(std::string_view json) {
  raw("");
  size_t from = 0;
  for_each_outside_strings(json, [&](size_t at) {
    if (static_cast<uint8_t>(json[at]) > ' ') return;
    out_ << json.substr(from, at - from);
    from = at + 1;
  });
  out_ << json.substr(from);
  return *this;
}

JsonWriter& JsonWriter::open(std::string_view bracket) {
  raw(bracket);
  after_value_ = false;
  return *this;
}

JsonWriter& JsonWriter::close(std::string_view bracket) {
  after_value_ = false;
  return raw(bracket);
}

JsonWriter& JsonWriter::key(std::string_view name) {
  text(name);
  out_ << ":";
  after_value_ = false;
  return *this;
}

JsonWriter& JsonWriter::text(std::string_view value) {
  constexpr std::string_view kSpecial = "\"\\\b\f\n\r\t";
  constexpr std::string_view kEscaped = "\"\\bfnrt";
  raw("\"");
  size_t plain_from = 0;
  for (size_t at = 0; at < value.size(); ++at) {
    const auto byte = static_cast<uint8_t>(value[at]);
    if (byte >= ' ' && byte != '"' && byte != '\\') continue;
    out_ << value.substr(plain_from, at - plain_from) << "\\";
    plain_from = at + 1;
    if (const size_t special = kSpecial.find(value[at]); special != kSpecial.npos) {
      out_ << kEscaped.substr(special, 1);
    } else {
      const char unit[] = {'u', '0', '0', "01"[byte >> 4], "0123456789abcdef"[byte & 15]};
      out_ << std::string_view(unit, sizeof unit);
    }
  }
  out_ << value.substr(plain_from) << "\"";
  return *this;
}

JsonWriter& JsonWriter::integer(int64_t value) {
  raw("");
  out_ << value;
  return *this;
}

JsonWriter& JsonWriter::number(double value) {
  char digits[32];
  std::snprintf(digits, sizeof digits, "%.15g", value);
  return raw(digits);
}

JsonWriter& JsonWriter::copy(Json value) {
  if (value.is_string()) return text(value.text());
  if (const auto whole = value.integer()) return integer(*whole);
  if (const auto real = value.number()) return number(*real);
  if (const auto flag = value.boolean()) return boolean(*flag);
  if (value.is_array()) {
    array();
    for (const Json item : value.items()) copy(item);
    return end_array();
  }
  if (!value.is_object()) return null();
  object();
  for (const Json member : value.members()) key(member.key()).copy(member);
  return end_object();
}

}  // namespace nimbus
