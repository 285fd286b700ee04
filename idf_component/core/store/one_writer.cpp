#include "store/one_writer.hpp"

#include <atomic>
#include <cstdlib>
#include <cstring>

#include "port.hpp"
#include "util/config.hpp"
#include "util/log.hpp"

namespace nimbus {
namespace {

std::atomic<const char*> writer{nullptr};

}  // namespace

void set_only_writer(const char* task) { writer = task; }

void assert_only_writer() {
  if (!kTestHooks || !writer || std::strcmp(writer, port::task_name()) == 0) return;
  log_error("store", "%s changed a store, which only %s may", port::task_name(), writer.load());
  std::abort();
}

}  // namespace nimbus
