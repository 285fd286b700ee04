#include "web/http_server.hpp"
#include "limits.hpp"

#include <algorithm>
#include <atomic>
#include <utility>

#include "util/text.hpp"

namespace nimbus {
namespace {

// Every connection costs internal heap, and together they must leave the turn floor intact.
constexpr size_t kClientsMax = 4;
constexpr size_t kBodyMax = limits::http_body;
constexpr int64_t kTransferTimeoutMs = 5000;
constexpr int64_t kTurnTaskWaitMs = 30000;
constexpr int64_t kIdleMs = 3600000;
constexpr std::string_view kLastHeaders =
    "\r\nX-Content-Type-Options: nosniff\r\nX-Frame-Options: DENY\r\nCache-Control: "
    "no-store\r\nConnection: close\r\n\r\n";

const char* reason_of(int status) {
  switch (status) {
    case 200: return "OK";
    case 202: return "Accepted";
    case 400: return "Bad Request";
    case 401: return "Unauthorized";
    case 403: return "Forbidden";
    case 404: return "Not Found";
    case 405: return "Method Not Allowed";
    case 408: return "Request Timeout";
    case 409: return "Conflict";
    case 413: return "Content Too Large";
    case 502: return "Bad Gateway";
    case 503: return "Service Unavailable";
    default: return "Error";
  }
}

}  // namespace

// Shared with the turn task while the request is in its inbox.
struct HttpServer::Exchange {
  HttpReader reader{HTTP_REQUEST, kBodyMax};
  std::atomic<bool> is_answered{false};
  std::optional<Response> response;
  std::atomic<bool> is_streaming{false};
  std::unique_ptr<EventStream> events;
};

struct HttpServer::Client {
  enum class Phase { Reading, Waiting, Streaming, Writing, Draining };

  std::unique_ptr<Stream> stream;
  std::shared_ptr<Exchange> exchange = std::make_shared<Exchange>();
  Phase phase = Phase::Reading;
  Deadline deadline{kTransferTimeoutMs};
  Buffer output{};
  size_t written = 0;
  bool is_still_sending = false;
  bool has_head = false;
  bool is_invited = false;
};

HttpServer::HttpServer(Inbox& inbox, Handler handler)
    : inbox_(inbox), handler_(std::move(handler)) {
  clients_.reserve(kClientsMax);
  watches_.reserve(2 * kClientsMax + 1);
}

HttpServer::~HttpServer() = default;

void HttpServer::add_listener(std::unique_ptr<Listener> listener) {
  if (listener) listeners_.push_back(std::move(listener));
}

void HttpServer::respond(Client& client, Response response) {
  if (!response.body.ok()) response = Response::error(503, "out of memory");
  client.output << "HTTP/1.1 " << int64_t{response.status} << " " << reason_of(response.status)
                << "\r\nContent-Type: " << response.content_type
                << "\r\nContent-Length: " << int64_t(response.body.size()) << kLastHeaders
                << response.body;
  client.exchange.reset();
  client.phase = Client::Phase::Writing;
  client.deadline = Deadline(kTransferTimeoutMs);
}

// Such a client holds its body back until it is asked for it.
void HttpServer::invite_body(Client& client) {
  const HttpReader& reader = client.exchange->reader;
  if (!reader.has_headers()) return;
  const std::string_view expectation = reader.message.header("expect");
  constexpr std::string_view kContinue = "100-continue";
  if (expectation.size() != kContinue.size() || lowercase(expectation) != kContinue) return;
  if (!std::exchange(client.is_invited, true)) client.output << "HTTP/1.1 100 Continue\r\n\r\n";
  // A connection that has failed shows at the next read.
  flush(client);
}

void HttpServer::read_request(Client& client) {
  using State = HttpReader::State;
  HttpReader& reader = client.exchange->reader;
  const State state = reader.pump(*client.stream);
  if (state == State::Reading && !client.deadline.passed()) return invite_body(client);
  client.is_still_sending = state != State::Complete && state != State::Reading;
  switch (state) {
    case State::Complete: break;
    case State::Reading: return respond(client, Response::error(408, "the request stalled"));
    case State::TooLarge: return respond(client, Response::error(413, "the request is too large"));
    case State::OutOfMemory: return respond(client, Response::error(503, "out of memory"));
    default: return respond(client, Response::error(400, "malformed HTTP"));
  }
  if (auto response = handler_(reader.message, Caller::ServerTask)) {
    return respond(client, std::move(*response));
  }
  defer(client);
}

void HttpServer::defer(Client& client) {
  const auto is_waiting = [](const Client& other) {
    return other.phase == Client::Phase::Waiting || other.phase == Client::Phase::Streaming;
  };
  const auto job = [this, exchange = client.exchange] {
    exchange->response = handler_(exchange->reader.message, Caller::TurnTask);
    if (exchange->response->produce) {
      exchange->events = std::make_unique<EventStream>(answered_, inbox_.arrived);
      exchange->is_streaming = true;
      answered_.notify();
      exchange->response = exchange->response->produce(*exchange->events);
    }
    exchange->is_answered = true;
    answered_.notify();
  };
  // One connection always stays free for reads.
  const size_t waiting = std::count_if(clients_.begin(), clients_.end(), is_waiting);
  if (waiting == kClientsMax - 1 || !inbox_.push(job, client.exchange.get())) {
    return respond(client, Response::error(503, "busy"));
  }
  client.phase = Client::Phase::Waiting;
  client.deadline = Deadline(kTurnTaskWaitMs);
}

void HttpServer::await_turn_task(Client& client) {
  Exchange& exchange = *client.exchange;
  // In this order, because the turn task sets them in the other.
  const bool is_answered = exchange.is_answered;
  if (exchange.is_streaming) return void(client.phase = Client::Phase::Streaming);
  if (is_answered) return respond(client, std::move(*exchange.response));
  if (!client.deadline.passed()) return;
  // A 503 promises that nothing was done, so a request that has started is seen through.
  if (inbox_.withdraw(&exchange)) {
    return respond(client, Response::error(503, "busy"));
  }
  client.deadline = Deadline(kTurnTaskWaitMs);
}

bool HttpServer::flush(Client& client) {
  if (!client.output.ok()) return false;
  while (client.written < client.output.size()) {
    const int sent = client.stream->write(client.output.view().substr(client.written));
    if (sent <= 0) return sent == 0 && !client.deadline.passed();
    client.written += sent;
    client.deadline = Deadline(kTransferTimeoutMs);
  }
  client.output = Buffer();
  client.written = 0;
  return true;
}

// The head waits for the first event, so that an early failure still gets its status.
bool HttpServer::forward_events(Client& client) {
  Exchange& exchange = *client.exchange;
  const bool is_over = exchange.is_answered;
  if (is_over && !exchange.events->has_begun())
    return respond(client, std::move(*exchange.response)), true;
  if (client.output.empty()) client.deadline = Deadline(kTransferTimeoutMs);
  const Buffer events = exchange.events->take();
  if (!events.empty() && !std::exchange(client.has_head, true)) {
    client.output << "HTTP/1.1 200 OK\r\nContent-Type: text/event-stream" << kLastHeaders;
  }
  client.output << events;
  if (is_over) return client.phase = Client::Phase::Writing, true;
  char unwanted[64];
  if (client.stream->read(unwanted, sizeof unwanted) != Stream::kClosed && flush(client))
    return true;
  exchange.events->cancellation.raise();
  return false;
}

bool HttpServer::write_response(Client& client) {
  if (!flush(client)) return false;
  if (!client.output.empty()) return true;
  // Closing over unread bytes resets the connection, and the client would lose the refusal.
  client.phase = Client::Phase::Draining;
  return client.is_still_sending;
}

bool HttpServer::advance(Client& client) {
  if (client.phase == Client::Phase::Reading) read_request(client);
  if (client.phase == Client::Phase::Waiting) await_turn_task(client);
  if (client.phase == Client::Phase::Streaming && !forward_events(client)) return false;
  if (client.phase == Client::Phase::Writing && !write_response(client)) return false;
  if (client.phase != Client::Phase::Draining) return true;
  char unwanted[256];
  while (!client.deadline.passed()) {
    const int got = client.stream->read(unwanted, sizeof unwanted);
    if (got <= 0) return got == 0;
  }
  return false;
}

void HttpServer::wait() {
  watches_.assign({{-1, false, &answered_}});
  int64_t timeout = kIdleMs;
  for (Client& client : clients_) {
    timeout = std::min(timeout, client.deadline.left_ms());
    if (client.phase == Client::Phase::Waiting) continue;
    watches_.push_back(client.stream->watch(!client.output.empty()));
  }
  if (clients_.size() < kClientsMax) {
    for (const auto& listener : listeners_) watches_.push_back(listener->watch());
  }
  port::wait_any(watches_.data(), watches_.size(), timeout);
}

void HttpServer::run() {
  for (;;) {
    for (const auto& listener : listeners_) {
      while (clients_.size() < kClientsMax) {
        std::unique_ptr<Stream> stream = listener->accept();
        if (!stream) break;
        clients_.push_back({std::move(stream)});
      }
    }
    const size_t before = clients_.size();
    for (auto client = clients_.begin(); client != clients_.end();) {
      client = advance(*client) ? client + 1 : clients_.erase(client);
    }
    if (clients_.size() == before) wait();
  }
}

}  // namespace nimbus
