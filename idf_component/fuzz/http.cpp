// The input is what a peer sends. It is read as a response and as a request, which is then served.
#include "support/canned_stream.hpp"
#include "support/device.hpp"

using namespace nimbus;

namespace {

// Small, so that inputs reach it.
constexpr size_t kBodyMax = 3000;

void store_something(World& world) {
  world.memory.write({kOwnerSpace, "web", "Likes tea", {}}, Deadline(1000));
  world.history.append({"web", "user", "message", "I like tea", *world.calendar.now()});
}

}  // namespace

extern "C" int LLVMFuzzerTestOneInput(const char* data, size_t size) {
  // The pieces vary with the input, so that names and values are split at every place.
  const size_t piece = size % 61 + 1;
  fuzz::CannedStream server({data, size}, piece), client({data, size}, piece);
  HttpReader(HTTP_RESPONSE, kBodyMax).pump(server);
  HttpReader request(HTTP_REQUEST, kBodyMax);
  if (request.pump(client) != HttpReader::State::Complete) return 0;

  fuzz::provision(true);
  fuzz::Device device;
  store_something(device.world);
  // Few mutations would keep the token, or a length that fits the body. So the request is served
  // as it came, and again with the token and with all that follows its head as the body.
  device.serve(request.message);
  const std::string_view bytes(data, size);
  const size_t head = bytes.find("\n\n");
  if (head != bytes.npos) request.message.body = Buffer(bytes.substr(head + 2));
  request.message.headers << "\nx-nimbus-token:t";
  device.serve(request.message);
  device.work();
  return 0;
}
