// Reads one HTTP request or response from a stream, within fixed limits.
#pragma once

#include <http_parser.h>

#include <functional>
#include <string>
#include <string_view>

#include "net/stream.hpp"
#include "util/buffer.hpp"

namespace nimbus {

// Takes a body piece by piece. False gives it up.
using BodySink = std::function<bool(std::string_view)>;

struct HttpMessage {
  // The value of the last such header, or "". `name` is in lower case.
  std::string_view header(std::string_view name) const;

  std::string_view method;
  Buffer target;
  int status = 0;
  bool keep_alive = false;
  // "name:value\n" lines in one block, so that many headers cannot drain the internal heap.
  Buffer headers;
  Buffer body;
};

class HttpReader {
 public:
  enum class State { Reading, Complete, Closed, Malformed, TooLarge, OutOfMemory, Abandoned };

  // The body of a 2xx response goes to `sink`, if there is one, which then sets the limit.
  HttpReader(http_parser_type type, size_t body_limit, BodySink sink = nullptr);
  HttpReader(const HttpReader&) = delete;

  // Takes what the stream has now.
  State pump(Stream& stream);
  bool has_headers() const { return has_headers_; }

  HttpMessage message;

 private:
  void feed(const char* data, size_t length);
  int collect(Buffer& into, std::string_view data, size_t limit);
  static const http_parser_settings& callbacks();

  http_parser parser_;
  size_t body_limit_;
  BodySink sink_;
  State state_ = State::Reading;
  bool in_value_ = false;
  bool has_headers_ = false;
};

}  // namespace nimbus
