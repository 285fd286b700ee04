// Checks the token and finds the route.
#pragma once

#include <functional>
#include <optional>
#include <string_view>
#include <vector>

#include "store/settings.hpp"
#include "web/http_server.hpp"

namespace nimbus {

class Router {
 public:
  using Handler = std::function<Response(const Request&)>;
  using Test = bool (*)(const Request&);

  explicit Router(const Settings& settings) : settings_(settings) {}

  // Answered at once, also during a turn.
  void read(std::string_view method, std::string_view path, Handler handler);
  // Answered by the turn task, after the change is stored.
  void write(std::string_view method, std::string_view path, Handler handler);
  // For a route where that depends on the request.
  void add(std::string_view method, std::string_view path, Handler handler, Test needs_turn_task);
  // For a route that reads its own body and chooses its own task.
  void raw(std::string_view method, std::string_view path, HttpServer::Handler handler);

  std::optional<Response> handle(const HttpMessage& message, Caller caller) const;

 private:
  struct Route {
    std::string_view method;
    std::string_view path;
    Test needs_turn_task;
    Handler handler;
    HttpServer::Handler raw_handler;
  };
  bool is_authorised(const HttpMessage& message) const;

  const Settings& settings_;
  std::vector<Route> routes_;
};

// A 200 whose body is the object with the members that `write` adds.
Response json_response(const std::function<void(JsonWriter&)>& write);

}  // namespace nimbus
