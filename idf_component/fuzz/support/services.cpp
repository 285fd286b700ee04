#include "support/services.hpp"

#include "support/canned_stream.hpp"
#include "support/checks.hpp"
#include "util/text.hpp"

namespace nimbus::fuzz {

std::string_view telegram_updates;

namespace {

constexpr std::string_view kEmbedding =
    R"({"data":[{"embedding":[1,2,3,4,5,6,7,8,-1,-2,-3,-4,-5,-6,-7,-8]}]})";
constexpr std::string_view kTurn =
    R"({"status":"completed","output":[{"type":"message","content":[{"type":"output_text","text":)"
    R"("{\"reply\":\"Noted.\",\"memory\":\"Tea.\",\"ask\":\"\",\"mem_query\":[\"tea\"],)"
    R"(\"mem_write\":[{\"content\":\"Likes tea\"}],\"scratchpad\":{\"active\":\"Brew\"},)"
    R"(\"device\":[{\"type\":\"config\",\"sfxVol\":3}]}"}]}]})";
constexpr std::string_view kEvents =
    "data: {\"type\":\"response.output_text.delta\",\"delta\":\"Tea\"}\n\n"
    "data: {\"type\":\"response.completed\"}\n\n";

std::string_view answer_to(std::string_view path) {
  if (ends_with(path, "/getUpdates")) return telegram_updates;
  if (ends_with(path, "/embeddings")) return kEmbedding;
  return ends_with(path, "/responses") ? kTurn : R"({"ok":true})";
}

class ServiceStream : public CannedStream {
 public:
  // The core writes a request in one piece.
  int write(std::string_view request) override {
    std::string_view rest = request;
    if (take_until(rest, ' ') != "POST" || request.find(": application/json\r\n") == request.npos) {
      return kClosed;
    }
    const std::string_view body =
        ends_with(request, "\"stream\":true}") ? kEvents : answer_to(take_until(rest, ' '));
    require_json(request.substr(request.rfind("\r\n\r\n")));
    bytes_ += "HTTP/1.1 200 OK\r\nContent-Length: " + std::to_string(body.size()) + "\r\n\r\n";
    bytes_ += body;
    return static_cast<int>(request.size());
  }
};

}  // namespace
}  // namespace nimbus::fuzz

std::unique_ptr<nimbus::Stream> nimbus::connect_tcp(const std::string&, uint16_t, Deadline) {
  return std::make_unique<fuzz::ServiceStream>();
}
