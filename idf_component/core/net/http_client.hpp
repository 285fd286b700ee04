// Outgoing HTTP. Telegram keeps one connection open; everything else goes through fetch(), one
// request at a time, so that at most two TLS sessions are ever resident.
#pragma once

#include <atomic>
#include <memory>
#include <optional>
#include <string>

#include "net/http_reader.hpp"
#include "net/stream.hpp"
#include "util/json.hpp"

namespace nimbus {

struct Service {
  // "https://host[:port][/prefix]"
  std::string base_url;
  // "host:port" to connect to in place of the URL's, which still names the certificate.
  std::string dial = "";
  // Without it the public roots are trusted, or in a test build the setting caCert if that is set.
  std::string ca_pem = "";
  // "Name: value\r\n" for each.
  std::string headers = "";
  // A prefix in the URL then takes the place of the paths' /v1.
  bool prefix_has_version = false;
};

struct StoredFile {
  port::Volume* volume = nullptr;
  std::string path = "";
  size_t size = 0;
};

// Lets another task call a request off.
struct Cancellation {
  void raise() {
    is_raised = true;
    signal.notify();
  }

  // Wakes the task that makes the request.
  port::Signal& signal;
  std::atomic<bool> is_raised{false};
};

struct HttpRequest {
  // A POST of the object with the members that `write` adds.
  static HttpRequest json(std::string path, const std::function<void(JsonWriter&)>& write);

  std::string_view method;
  std::string path;
  std::string content_type = "";
  // The body is these three in a row.
  Buffer body = Buffer();
  StoredFile file = {};
  std::string ending = "";
  std::string_view headers = "";
  BodySink sink = nullptr;
  Cancellation* cancellation = nullptr;
};

enum class HttpFailure {
  None,
  Unreachable,
  Tls,
  OutOfMemory,
  Timeout,
  BadAnswer,
  TooLarge,
  Busy,
  Abandoned,
  Unreadable,
  Cancelled
};
const char* describe(HttpFailure failure);

struct HttpResult {
  bool succeeded() const { return failure == HttpFailure::None && status / 100 == 2; }
  // "HTTP 500" with the cause, if there is one, or the failure in words.
  std::string describe() const;

  HttpFailure failure = HttpFailure::None;
  int status = 0;
  Buffer body = Buffer();
  int64_t retry_after_ms = 0;
  // What the service said was wrong, where the caller has read it from the body.
  std::string cause = "";
};

class HttpConnection {
 public:
  // Opens the connection if need be. The answer is then due by `deadline`.
  HttpFailure send(const Service& service, const HttpRequest& request, Deadline deadline);
  // The answer, or nothing while it is still due.
  std::optional<HttpResult> poll();
  // Sends, and waits for the answer.
  HttpResult fetch(const Service& service, const HttpRequest& request, Deadline deadline);
  // Sleeps until the answer may have moved on, or `other` fires.
  void wait(port::Signal* other, int64_t limit_ms = INT32_MAX);

  bool awaits_answer() const { return reader_ != nullptr; }
  void close();

 private:
  HttpFailure open(const Service& service);
  HttpFailure write(std::string_view bytes);
  HttpFailure write(const StoredFile& file);

  std::unique_ptr<Stream> stream_;
  std::unique_ptr<HttpReader> reader_;
  Deadline deadline_;
};

class TlsArbiter {
 public:
  // On a connection of its own, in the single work slot.
  HttpResult fetch(const Service& service, const HttpRequest& request, Deadline deadline);

 private:
  port::Mutex work_slot_;
};

}  // namespace nimbus
