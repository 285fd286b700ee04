// An HTTP request as the routes see it, and their answer.
#pragma once

#include <functional>
#include <optional>
#include <string_view>

#include "net/http_reader.hpp"
#include "util/json.hpp"
#include "web/event_stream.hpp"

namespace nimbus {

struct Response {
  static Response error(int status, std::string_view message);
  static Response ok();

  int status = 200;
  Buffer body;
  std::string_view content_type = "application/json";
  // Instead, events made on the turn task. What it returns is sent only if there were none.
  std::function<Response(EventStream&)> produce = nullptr;
};

class Request {
 public:
  explicit Request(const HttpMessage& message);

  // The query's parameters and those of a JSON or form body, as one object of strings, in which
  // true and false are "1" and "0". Absent when a JSON body is malformed or memory ran out.
  Json parameters() const { return parameters_.root(); }
  std::string_view text(std::string_view name) const { return parameters_[name].text(); }
  std::optional<int64_t> integer(std::string_view name) const;
  // Those parameters that spell a number, as numbers.
  JsonDocument numbers() const;
  // A JSON body as it is, or else the parameters, which are all strings.
  JsonDocument typed() const;
  // Decoded, and counted from 1.
  Buffer path_part(int number) const;
  bool out_of_memory() const { return out_of_memory_; }

  const HttpMessage& message;

 private:
  JsonDocument parameters_;
  bool out_of_memory_ = false;
};

std::string_view path_of(const HttpMessage& message);

}  // namespace nimbus
