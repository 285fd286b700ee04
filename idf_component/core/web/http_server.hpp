// A small HTTP/1.1 server: one task, a few connections, one request on each. Nothing in it
// blocks, so reads are answered while a write waits for the turn task or a client stalls.
#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <vector>

#include "agent/inbox.hpp"
#include "net/stream.hpp"
#include "web/request.hpp"

namespace nimbus {

enum class Caller { ServerTask, TurnTask };

class HttpServer {
 public:
  // Returning nothing on the server's task has the request handled again on the turn task.
  using Handler = std::function<std::optional<Response>(const HttpMessage&, Caller)>;

  HttpServer(Inbox& inbox, Handler handler);
  ~HttpServer();

  void add_listener(std::unique_ptr<Listener> listener);
  [[noreturn]] void run();

 private:
  struct Exchange;
  struct Client;

  void invite_body(Client& client);
  void read_request(Client& client);
  void defer(Client& client);
  void await_turn_task(Client& client);
  void respond(Client& client, Response response);
  // These return false when the connection is finished.
  bool flush(Client& client);
  bool forward_events(Client& client);
  bool write_response(Client& client);
  bool advance(Client& client);
  void wait();

  Inbox& inbox_;
  Handler handler_;
  std::vector<std::unique_ptr<Listener>> listeners_;
  std::vector<Client> clients_;
  std::vector<port::Watch> watches_;
  port::Signal answered_;
};

}  // namespace nimbus
