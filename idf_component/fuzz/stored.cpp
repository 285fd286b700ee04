// The input is what the device finds at boot: passages under "=== flash PATH", "=== card PATH" or
// "=== nvs KEY". It has a card if a passage names one.
#include "support/board.hpp"
#include "support/device.hpp"
#include "util/text.hpp"

using namespace nimbus;

namespace {

constexpr std::string_view kMark = "=== ";

constexpr std::string_view kReads[] = {"/api/state",
                                       "/api/orch",
                                       "/api/sessions",
                                       "/api/mem/stats",
                                       "/api/mem/config",
                                       "/api/mem/scratchpad",
                                       "/api/mem/embedcfg",
                                       "/api/mem/archive",
                                       "/api/mem/vector",
                                       "/api/mem/episodic",
                                       "/api/mem/episodic?text=tea&limit=1&sinceh=1"};

void store(std::string_view passage) {
  std::string_view name = take_until(passage, '\n');
  const std::string_view place = take_until(name, ' ');
  if (place == "flash") {
    fuzz::board.flash.append(std::string(name), passage);
  } else if (place == "card") {
    fuzz::board.has_card = true;
    fuzz::board.card.append(std::string(name), passage);
  } else if (place == "nvs") {
    if (ends_with(passage, "\n")) passage.remove_suffix(1);
    fuzz::board.nvs[std::string(name)] = passage;
  }
}

}  // namespace

extern "C" int LLVMFuzzerTestOneInput(const char* data, size_t size) {
  fuzz::provision(false);
  for (std::string_view rest(data, size); !rest.empty();) {
    const size_t end = std::min(rest.find(kMark), rest.size());
    store(rest.substr(0, end));
    rest.remove_prefix(std::min(end + kMark.size(), rest.size()));
  }
  fuzz::Device device;
  for (const std::string_view target : kReads) device.serve("GET", target);
  // A turn and the upkeep write on top of what was found.
  device.serve("POST", "/api/chat", R"({"text":"tea"})");
  device.work();
  device.serve("POST", "/api/mem/archive", R"({"id":"m3"})");
  device.serve("POST", "/api/mem/vector/dedupe", "{}");
  return 0;
}
