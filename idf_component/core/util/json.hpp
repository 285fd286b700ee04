// Reading and writing JSON, with the rules that docs/firmware/turn-contract.md lists. No other
// module calls cJSON.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string_view>
#include <vector>

#include "util/buffer.hpp"

struct cJSON;

namespace nimbus {

// Moves cJSON's allocations to PSRAM.
void install_json_allocator();

// A value inside a JsonDocument, or an absent one. Asking for the wrong type is never an error.
class Json {
 public:
  Json() = default;
  explicit Json(const cJSON* node) : node_(node) {}

  bool exists() const { return node_ != nullptr; }
  // Absent or null.
  bool is_missing() const;
  bool is_object() const;
  bool is_array() const;
  bool is_string() const;

  // The last member of that name.
  Json operator[](std::string_view name) const;
  // This value's name in its object.
  std::string_view key() const;
  // "" for anything but a string.
  std::string_view text() const;
  std::optional<double> number() const;
  // A whole number of at most 53 bits.
  std::optional<int64_t> integer() const;
  std::optional<bool> boolean() const;

  struct Iterator {
    const cJSON* node;
    Json operator*() const { return Json(node); }
    bool operator!=(const Iterator& other) const { return node != other.node; }
    void operator++();
  };
  struct Children {
    const cJSON* first;
    Iterator begin() const { return {first}; }
    Iterator end() const { return {nullptr}; }
  };
  // Empty unless this is an array, or an object.
  Children items() const;
  Children members() const;

 private:
  const cJSON* node_ = nullptr;
};

// The texts of the objects in a well-formed array, without parsing them.
std::vector<std::string_view> objects_in(std::string_view array);

class JsonDocument {
 public:
  static constexpr int kDefaultDepth = 24;
  enum class Trailing { Refused, Ignored };

  JsonDocument() = default;
  explicit JsonDocument(std::string_view text, int max_depth = kDefaultDepth,
                        Trailing trailing = Trailing::Refused);

  // For settings and descriptions, where a silent default would do harm: like `new`, it restarts
  // the device when memory runs out.
  static JsonDocument required(std::string_view text);

  // Absent when the text was malformed or memory ran out.
  Json root() const { return Json(root_.get()); }
  Json operator[](std::string_view name) const { return root()[name]; }
  bool out_of_memory() const { return out_of_memory_; }

 private:
  struct Delete {
    void operator()(cJSON* root) const;
  };
  std::unique_ptr<cJSON, Delete> root_;
  bool out_of_memory_ = false;
};

// Writes compact JSON straight into a Buffer, whose ok() then speaks for the whole text. A cJSON
// tree would drop a member silently when memory runs out.
class JsonWriter {
 public:
  explicit JsonWriter(Buffer& out) : out_(out) {}

  JsonWriter& object() { return open("{"); }
  JsonWriter& end_object() { return close("}"); }
  JsonWriter& array() { return open("["); }
  JsonWriter& end_array() { return close("]"); }
  JsonWriter& key(std::string_view name);

  JsonWriter& text(std::string_view value);
  JsonWriter& integer(int64_t value);
  // 15 significant digits.
  JsonWriter& number(double value);
  JsonWriter& boolean(bool value) { return raw(value ? "true" : "false"); }
  JsonWriter& null() { return raw("null"); }
  JsonWriter& copy(Json value);
  // `json` is one complete value.
  JsonWriter& raw(std::string_view json);
  // As raw(), without the white space.
  JsonWriter& compact(std::string_view json);
  // For a part that could not be made.
  void fail() { out_.fail(); }

  JsonWriter& text(std::string_view name, std::string_view value) { return key(name).text(value); }
  JsonWriter& integer(std::string_view name, int64_t value) { return key(name).integer(value); }
  JsonWriter& number(std::string_view name, double value) { return key(name).number(value); }
  JsonWriter& boolean(std::string_view name, bool value) { return key(name).boolean(value); }

  template <typename Strings>
  JsonWriter& texts(std::string_view name, const Strings& values) {
    key(name).array();
    for (const auto& value : values) text(value);
    return end_array();
  }

 private:
  JsonWriter& open(std::string_view bracket);
  JsonWriter& close(std::string_view bracket);

  Buffer& out_;
  bool after_value_ = false;
};

}  // namespace nimbus
