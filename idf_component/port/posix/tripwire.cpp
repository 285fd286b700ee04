#include "tripwire.hpp"

#include <fcntl.h>
#include <sys/mman.h>

#include <cstdint>
#include <cstring>
#include <utility>

#include "call_stack.hpp"
#include "host.hpp"
#include "outside.hpp"
#include "scheduler.hpp"

namespace nimbus::posix {
namespace {

// As `Counters` in the model's board/tripwire.py.
struct Counter {
  char name[32];
  int64_t count;
  int64_t trips_at;
};

struct BlockedPort {
  int32_t port;
  Blockage blockage;
};

struct Shared {
  BlockedPort blocked[8];
  int64_t is_power_lost;
  int64_t failed_bytes;
  char medium[16];
  Counter counters[128];
  // Whether every later event of the counter that has tripped fails too.
  int64_t stays;
  int64_t is_tracing;
  int64_t schedule_seed;
  int64_t watches_locks;
  int64_t link_down_reason;
};

bool is_in_tls = false;

Shared* shared() {
  static Shared* const mapped = []() -> Shared* {
    if (!has_setting("NIMBUS_TRIPWIRE")) return nullptr;
    const int file = open(setting("NIMBUS_TRIPWIRE"), O_RDWR | O_CLOEXEC);
    void* memory = mmap(nullptr, sizeof(Shared), PROT_READ | PROT_WRITE, MAP_SHARED, file, 0);
    if (memory == MAP_FAILED) host_failure("cannot map the tripwire");
    return static_cast<Shared*>(memory);
  }();
  return mapped;
}

Counter& counter_named(const char* name, const char* suffix) {
  HostScope host;
  char whole[sizeof(Counter::name)] = {};
  std::strncat(std::strncat(whole, name, 16), suffix, 8);
  for (Counter& counter : shared()->counters) {
    if (!counter.name[0]) std::memcpy(counter.name, whole, sizeof whole);
    if (std::strcmp(counter.name, whole) == 0) return counter;
  }
  host_failure("too many tasks to count their allocations");
}

bool trips(const char* name, const char* suffix = "") {
  if (!shared()) return false;
  // The names are constants, and most events are of the same counter as the one before.
  static std::pair<const char*, const char*> last_name;
  static Counter* last = nullptr;
  if (std::exchange(last_name, {name, suffix}) != std::pair(name, suffix)) {
    last = &counter_named(name, suffix);
  }
  Counter& counter = *last;
  ++counter.count;
  if (shared()->is_tracing) {
    HostScope host;
    write_trace(counter.name, {uint64_t(counter.count), current_site()});
  }
  if (counter.trips_at <= 0) return false;
  return shared()->stays ? counter.count >= counter.trips_at : counter.count == counter.trips_at;
}

}  // namespace

bool power_fails_at(const char* medium) {
  if (!trips("write")) return false;
  std::strncpy(shared()->medium, medium, sizeof(Shared::medium) - 1);
  return true;
}

void lose_power() {
  HostScope host;
  shared()->is_power_lost = 1;
  outside().reset();
}

void count_atomic_write(const char* medium) {
  if (power_fails_at(medium)) lose_power();
}

bool allocation_fails(size_t bytes) {
  if (!trips(running_task(), is_in_tls ? ".tls" : "")) return false;
  shared()->failed_bytes = bytes;
  return true;
}

bool storage_fails(const char* counter, const char* call) {
  if (!trips(counter)) return false;
  if (!shared()->medium[0]) std::strncpy(shared()->medium, call, sizeof(Shared::medium) - 1);
  return true;
}

void note_request() { trips("request"); }

uint64_t schedule_seed() { return shared() ? shared()->schedule_seed : 0; }
bool watches_locks() { return shared() && shared()->watches_locks; }
int link_down_reason() { return shared() ? shared()->link_down_reason : 0; }

Blockage blockage_at(uint16_t port) {
  if (!shared()) return Blockage::None;
  for (const BlockedPort& each : shared()->blocked) {
    if (each.port == port) return each.blockage;
  }
  return Blockage::None;
}

TlsScope::TlsScope() { is_in_tls = true; }
TlsScope::~TlsScope() { is_in_tls = false; }
bool TlsScope::is_entered() { return is_in_tls; }

}  // namespace nimbus::posix
