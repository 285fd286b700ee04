#include "web/router.hpp"

#include "util/assets.hpp"
#include "util/text.hpp"

namespace nimbus {
namespace {

// Takes the same time wherever the first difference is.
bool is_same_secret(std::string_view given, std::string_view secret) {
  if (secret.empty() || given.size() != secret.size()) return false;
  int difference = 0;
  for (size_t at = 0; at < secret.size(); ++at) difference |= given[at] ^ secret[at];
  return difference == 0;
}

// A * stands for one part of the path.
bool matches(std::string_view pattern, std::string_view path) {
  const size_t star = pattern.find('*');
  if (star == pattern.npos) return pattern == path;
  if (!starts_with(path, pattern.substr(0, star))) return false;
  const size_t slash = path.find('/', star);
  return slash != path.npos && slash > star && path.substr(slash) == pattern.substr(star + 1);
}

// One answer, because the server has few connections.
Buffer dashboard() {
  Buffer page(asset("dashboard.html"));
  page << "<style>" << asset("dashboard.css") << "</style>";
  page << "<script>" << asset("dashboard.js") << "</script>";
  return page;
}

}  // namespace

void Router::read(std::string_view method, std::string_view path, Handler handler) {
  add(method, path, std::move(handler), [](const Request&) { return false; });
}

void Router::write(std::string_view method, std::string_view path, Handler handler) {
  add(method, path, std::move(handler), [](const Request&) { return true; });
}

void Router::add(std::string_view method, std::string_view path, Handler handler,
                 Test needs_turn_task) {
  routes_.push_back({method, path, needs_turn_task, std::move(handler), nullptr});
}

void Router::raw(std::string_view method, std::string_view path, HttpServer::Handler handler) {
  routes_.push_back({method, path, nullptr, nullptr, std::move(handler)});
}

bool Router::is_authorised(const HttpMessage& message) const {
  const std::string token = settings_.get("webTok");
  std::string_view credentials = message.header("authorization");
  const bool is_bearer = lowercase(take_until(credentials, ' ')) == "bearer";
  return is_same_secret(message.header("x-nimbus-token"), token) ||
         (is_bearer && is_same_secret(trim(credentials), token));
}

std::optional<Response> Router::handle(const HttpMessage& message, Caller caller) const {
  // The page holds no data, and a browser must get it in order to ask for the token.
  if (path_of(message) == "/" && message.method == "GET") {
    return Response{is_authorised(message) ? 200 : 401, dashboard(), "text/html; charset=utf-8"};
  }
  if (!is_authorised(message)) return Response::error(401, "wrong or missing token");
  bool path_exists = false;
  for (const Route& route : routes_) {
    if (!matches(route.path, path_of(message))) continue;
    path_exists = true;
    if (route.method != message.method) continue;
    if (route.raw_handler) return route.raw_handler(message, caller);
    const Request request(message);
    if (request.out_of_memory()) return Response::error(503, "out of memory");
    if (!request.parameters().exists())
      return Response::error(400, "the body is not a JSON object");
    if (caller == Caller::ServerTask && route.needs_turn_task(request)) return std::nullopt;
    return route.handler(request);
  }
  return path_exists ? Response::error(405, "wrong method") : Response::error(404, "no such route");
}

Response json_response(const std::function<void(JsonWriter&)>& write) {
  Response response;
  JsonWriter out(response.body);
  write(out.object());
  out.end_object();
  return response;
}

}  // namespace nimbus
