// The input is the body of an answer to getUpdates.
#include "support/device.hpp"
#include "support/services.hpp"

using namespace nimbus;

extern "C" int LLVMFuzzerTestOneInput(const char* data, size_t size) {
  fuzz::provision(size % 2 == 0);
  fuzz::telegram_updates = {data, size};
  fuzz::Device device;
  // A poll takes two steps. The second poll meets what the first update left behind.
  for (int step = 0; step < 4; ++step) device.telegram.step();
  device.work();
  return 0;
}
