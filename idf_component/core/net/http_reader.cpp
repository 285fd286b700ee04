#include "net/http_reader.hpp"

#include <climits>

#include "util/text.hpp"

namespace nimbus {
namespace {

constexpr size_t kTargetMax = 2048;
constexpr size_t kHeadersMax = 8192;

HttpReader& reader_of(http_parser* parser) { return *static_cast<HttpReader*>(parser->data); }

}  // namespace

std::string_view HttpMessage::header(std::string_view name) const {
  std::string_view found = "";
  for (std::string_view rest = headers.view(); !rest.empty();) {
    std::string_view line = take_until(rest, '\n');
    if (take_until(line, ':') == name) found = trim(line);
  }
  return found;
}

HttpReader::HttpReader(http_parser_type type, size_t body_limit, BodySink sink)
    : body_limit_(body_limit), sink_(std::move(sink)) {
  http_parser_init(&parser_, type);
  parser_.data = this;
}

int HttpReader::collect(Buffer& into, std::string_view data, size_t limit) {
  if (into.size() + data.size() > limit) {
    state_ = State::TooLarge;
  } else if (!(into << data).ok()) {
    state_ = State::OutOfMemory;
  }
  return state_ == State::Reading ? 0 : -1;
}

const http_parser_settings& HttpReader::callbacks() {
  static constexpr http_parser_settings kCallbacks = [] {
    http_parser_settings on{};
    on.on_url = [](http_parser* parser, const char* data, size_t length) {
      HttpReader& self = reader_of(parser);
      return self.collect(self.message.target, {data, length}, kTargetMax);
    };
    on.on_header_field = [](http_parser* parser, const char* data, size_t length) {
      HttpReader& self = reader_of(parser);
      if (self.in_value_) self.message.headers << "\n";
      self.in_value_ = false;
      return self.collect(self.message.headers, lowercase({data, length}), kHeadersMax);
    };
    on.on_header_value = [](http_parser* parser, const char* data, size_t length) {
      HttpReader& self = reader_of(parser);
      if (!self.in_value_) self.message.headers << ":";
      self.in_value_ = true;
      return self.collect(self.message.headers, {data, length}, kHeadersMax);
    };
    on.on_headers_complete = [](http_parser* parser) {
      HttpReader& self = reader_of(parser);
      self.has_headers_ = true;
      self.message.method = http_method_str(static_cast<http_method>(parser->method));
      self.message.status = parser->status_code;
      self.message.keep_alive = http_should_keep_alive(parser);
      if (parser->status_code / 100 != 2) self.sink_ = nullptr;
      const bool declared = !self.sink_ && parser->content_length != ULLONG_MAX;
      if (declared && parser->content_length > self.body_limit_) self.state_ = State::TooLarge;
      return self.state_ == State::Reading ? 0 : -1;
    };
    on.on_body = [](http_parser* parser, const char* data, size_t length) {
      HttpReader& self = reader_of(parser);
      if (!self.sink_) return self.collect(self.message.body, {data, length}, self.body_limit_);
      if (!self.sink_({data, length})) self.state_ = State::Abandoned;
      return self.state_ == State::Reading ? 0 : -1;
    };
    on.on_message_complete = [](http_parser* parser) {
      reader_of(parser).state_ = State::Complete;
      http_parser_pause(parser, 1);
      return 0;
    };
    return on;
  }();
  return kCallbacks;
}

void HttpReader::feed(const char* data, size_t length) {
  http_parser_execute(&parser_, &callbacks(), data, length);
  if (state_ != State::Reading) return;
  if (length == 0) {
    state_ = State::Closed;
  } else if (HTTP_PARSER_ERRNO(&parser_) != HPE_OK) {
    state_ = State::Malformed;
  }
}

HttpReader::State HttpReader::pump(Stream& stream) {
  char chunk[1024];
  while (state_ == State::Reading) {
    const int got = stream.read(chunk, sizeof chunk);
    if (got == 0) break;
    feed(chunk, got == Stream::kClosed ? 0 : got);
  }
  return state_;
}

}  // namespace nimbus
