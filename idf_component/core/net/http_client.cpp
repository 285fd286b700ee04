#include "net/http_client.hpp"

#include <algorithm>
#include <mutex>

#include "net/tls.hpp"
#include "net/tunnel.hpp"
#include "util/config.hpp"
#include "util/log.hpp"
#include "util/text.hpp"

namespace nimbus {
namespace {

constexpr size_t kAnswerMax = 256 * 1024;
constexpr int kConnectAttempts = 3;
constexpr int64_t kConnectPauseMs = 400;
constexpr int64_t kSlotWaitMs = 10000;
constexpr size_t kUploadChunk = 8 * 1024;
constexpr int64_t kRetryAfterMaxS = 3600;

struct Url {
  explicit Url(std::string_view text) : secure(!starts_with(text, "http://")) {
    if (const size_t scheme = text.find("://"); scheme != text.npos) text.remove_prefix(scheme + 3);
    authority = text.substr(0, text.find('/'));
    prefix = text.substr(authority.size());
    if (ends_with(prefix, "/")) prefix.remove_suffix(1);
  }
  std::string host() const { return std::string(authority.substr(0, authority.find(':'))); }

  bool secure;
  std::string_view authority;
  std::string_view prefix;
};

std::unique_ptr<Stream> dial(std::string_view address, uint16_t usual_port, Deadline deadline) {
  if constexpr (kTestHooks) {
    if (starts_with(address, Tunnel::kScheme)) {
      Tunnel* tunnel = Tunnel::instance();
      return tunnel ? tunnel->connect(address.substr(Tunnel::kScheme.size())) : nullptr;
    }
  }
  const std::string host(take_until(address, ':'));
  const auto port = static_cast<uint16_t>(parse_integer(address).value_or(usual_port));
  if constexpr (kTestHooks) {
    if (Tunnel* tunnel = Tunnel::instance()) {
      return tunnel->connect(lowercase(host) + ":" + std::to_string(port));
    }
  }
  for (int attempt = 1;; ++attempt) {
    if (auto stream = connect_tcp(host, port, deadline)) return stream;
    if (attempt == kConnectAttempts || deadline.passed()) return nullptr;
    port::sleep_ms(kConnectPauseMs);
  }
}

// So that a feature of your own can be tested without a setting for the harness's certificate.
std::string bench_authority() {
  if (!kTestHooks) return "";
  return port::nvs_get("nimbus", "caCert", port::NvsType::String).value_or("");
}

HttpFailure failure_of(HttpReader::State state) {
  switch (state) {
    case HttpReader::State::Complete: return HttpFailure::None;
    case HttpReader::State::Reading: return HttpFailure::Timeout;
    case HttpReader::State::TooLarge: return HttpFailure::TooLarge;
    case HttpReader::State::OutOfMemory: return HttpFailure::OutOfMemory;
    case HttpReader::State::Abandoned: return HttpFailure::Abandoned;
    default: return HttpFailure::BadAnswer;
  }
}

}  // namespace

const char* describe(HttpFailure failure) {
  switch (failure) {
    case HttpFailure::None: return "no failure";
    case HttpFailure::Unreachable: return "no connection";
    case HttpFailure::Tls: return "TLS failed";
    case HttpFailure::OutOfMemory: return "out of memory";
    case HttpFailure::Timeout: return "timed out";
    case HttpFailure::BadAnswer: return "broken answer";
    case HttpFailure::TooLarge: return "answer too large";
    case HttpFailure::Busy: return "TLS slot busy";
    case HttpFailure::Abandoned: return "answer could not be kept";
    case HttpFailure::Unreadable: return "file could not be read";
    case HttpFailure::Cancelled: return "the client has left";
  }
  return "";
}

std::string HttpResult::describe() const {
  if (failure != HttpFailure::None) return nimbus::describe(failure);
  return "HTTP " + std::to_string(status) + (cause.empty() ? "" : ": " + cause);
}

HttpFailure HttpConnection::open(const Service& service) {
  const Url url(service.base_url);
  const std::string_view address = service.dial.empty() ? url.authority : service.dial;
  stream_ = dial(address, url.secure ? 443 : 80, deadline_);
  if (!stream_) {
    log_error("http", "%s: no connection", url.host().c_str());
    return HttpFailure::Unreachable;
  }
  if (!url.secure) return HttpFailure::None;
  const std::string fallback = service.ca_pem.empty() ? bench_authority() : "";
  const std::string& authority = fallback.empty() ? service.ca_pem : fallback;
  TlsResult tls = start_tls(std::move(stream_), url.host(), authority, deadline_);
  stream_ = std::move(tls.stream);
  if (stream_) return HttpFailure::None;
  return tls.out_of_memory ? HttpFailure::OutOfMemory : HttpFailure::Tls;
}

HttpRequest HttpRequest::json(std::string path, const std::function<void(JsonWriter&)>& write) {
  HttpRequest request{"POST", std::move(path), "application/json"};
  JsonWriter out(request.body);
  write(out.object());
  out.end_object();
  return request;
}

HttpFailure HttpConnection::write(std::string_view bytes) {
  if (stream_->write_all(bytes, deadline_)) return HttpFailure::None;
  return deadline_.passed() ? HttpFailure::Timeout : HttpFailure::BadAnswer;
}

HttpFailure HttpConnection::write(const StoredFile& file) {
  Buffer chunk;
  if (file.size > 0 && !chunk.extend(kUploadChunk)) return HttpFailure::OutOfMemory;
  HttpFailure failure = HttpFailure::None;
  for (size_t at = 0; at < file.size && failure == HttpFailure::None; at += kUploadChunk) {
    const size_t length = std::min(kUploadChunk, file.size - at);
    if (!file.volume->read(file.path, at, chunk.data(), length)) return HttpFailure::Unreadable;
    failure = write({chunk.data(), length});
  }
  return failure;
}

HttpFailure HttpConnection::send(const Service& service, const HttpRequest& request,
                                 Deadline deadline) {
  // The answer to an abandoned request would be taken for this one's.
  if (awaits_answer()) close();
  deadline_ = deadline;
  const Url url(service.base_url);
  std::string_view path = request.path;
  // People give a provider's address with its version, which is not always /v1.
  if (!url.prefix.empty() && service.prefix_has_version && starts_with(path, "/v1/")) {
    path.remove_prefix(3);
  }
  Buffer head;
  head << request.method << " " << url.prefix << path << " HTTP/1.1\r\nHost: " << url.authority
       << "\r\n"
       << service.headers << request.headers;
  if (!request.content_type.empty()) head << "Content-Type: " << request.content_type << "\r\n";
  const int64_t length = request.body.size() + request.file.size + request.ending.size();
  if (request.method != "GET") head << "Content-Length: " << length << "\r\n";
  if (!(head << "\r\n" << request.body).ok()) return HttpFailure::OutOfMemory;
  HttpFailure failure = stream_ ? HttpFailure::None : open(service);
  if (failure == HttpFailure::None) failure = write(head.view());
  if (failure == HttpFailure::None) failure = write(request.file);
  if (failure == HttpFailure::None) failure = write(request.ending);
  if (failure == HttpFailure::None) {
    reader_ = std::make_unique<HttpReader>(HTTP_RESPONSE, kAnswerMax, request.sink);
  } else {
    close();
  }
  return failure;
}

std::optional<HttpResult> HttpConnection::poll() {
  const HttpReader::State state = reader_->pump(*stream_);
  if (state == HttpReader::State::Reading && !deadline_.passed()) return std::nullopt;
  HttpMessage& answer = reader_->message;
  const int64_t retry_after_s = parse_integer(answer.header("retry-after")).value_or(0);
  HttpResult result{failure_of(state), answer.status, std::move(answer.body),
                    std::clamp<int64_t>(retry_after_s, 0, kRetryAfterMaxS) * 1000};
  if (result.failure != HttpFailure::None || !answer.keep_alive) stream_.reset();
  reader_.reset();
  return result;
}

void HttpConnection::wait(port::Signal* other, int64_t limit_ms) {
  const port::Watch watches[] = {stream_->watch(false), {-1, false, other}};
  port::wait_any(watches, other ? 2 : 1, std::min(limit_ms, deadline_.left_ms()));
}

HttpResult HttpConnection::fetch(const Service& service, const HttpRequest& request,
                                 Deadline deadline) {
  Cancellation* const cancellation = request.cancellation;
  const auto is_cancelled = [&] { return cancellation && cancellation->is_raised; };
  if (is_cancelled()) return {HttpFailure::Cancelled};
  if (const auto failure = send(service, request, deadline); failure != HttpFailure::None) {
    return {failure};
  }
  for (; !is_cancelled(); wait(cancellation ? &cancellation->signal : nullptr)) {
    if (auto result = poll()) return std::move(*result);
  }
  close();
  return {HttpFailure::Cancelled};
}

void HttpConnection::close() {
  reader_.reset();
  stream_.reset();
}

HttpResult TlsArbiter::fetch(const Service& service, const HttpRequest& request,
                             Deadline deadline) {
  if (!work_slot_.try_lock_for_ms(kSlotWaitMs)) return {HttpFailure::Busy};
  std::lock_guard slot(work_slot_, std::adopt_lock);
  return HttpConnection().fetch(service, request, deadline);
}

}  // namespace nimbus
