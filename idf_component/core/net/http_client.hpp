// Outgoing HTTP. Telegram keeps one connection open; everything else goes through fetch(), one
// request at a time, so that at most two TLS sessions are ever resident.
#pragma once

#include <memory>
#include <optional>
#include <string>

#include "net/http_reader.hpp"
#include "net/stream.hpp"

namespace nimbus {

struct Service {
  // "https://host[:port][/prefix]"
  std::string base_url;
  // "host:port" to connect to in place of the URL's, which still names the certificate.
  std::string dial;
  std::string ca_pem;
  std::string bearer_token;
};

enum class HttpFailure { None, Unreachable, Tls, OutOfMemory, Timeout, BadAnswer, TooLarge, Busy };
const char* describe(HttpFailure failure);

struct HttpResult {
  bool succeeded() const { return failure == HttpFailure::None && status / 100 == 2; }
  // "HTTP 500" or the failure in words.
  std::string describe() const;

  HttpFailure failure = HttpFailure::None;
  int status = 0;
  Buffer body;
};

class HttpConnection {
 public:
  // Opens the connection if need be and POSTs `json`. The answer is then due by `deadline`.
  HttpFailure post(const Service& service, std::string_view path, const Buffer& json,
                   Deadline deadline);
  // The answer, or nothing while it is still due.
  std::optional<HttpResult> poll();
  HttpResult finish();
  // Sleeps until the answer may have moved on, or `other` fires.
  void wait(port::Signal* other);

  bool awaits_answer() const { return reader_ != nullptr; }
  void close();

 private:
  HttpFailure open(const Service& service);

  std::unique_ptr<Stream> stream_;
  std::unique_ptr<HttpReader> reader_;
  Deadline deadline_;
};

class TlsArbiter {
 public:
  // One POST on a connection of its own, in the single work slot.
  HttpResult fetch(const Service& service, std::string_view path, const Buffer& json,
                   Deadline deadline);

 private:
  port::Mutex work_slot_;
};

}  // namespace nimbus
