// Counts writes, storage calls and allocations, and fails the one that the harness has chosen. The
// counts live in a file that both map, so they outlast a reset.
#pragma once

#include <cstddef>
#include <cstdint>

namespace nimbus::posix {

// Call before each write to `medium`. When true, write a part at most, then call `lose_power`.
bool power_fails_at(const char* medium);
[[noreturn]] void lose_power();
// For a write that happens whole or not at all.
void count_atomic_write(const char* medium);

bool allocation_fails(size_t bytes);
// `counter` is "card", "flash" or "nvs".
bool storage_fails(const char* counter, const char* call);
// The firmware is sending to a service.
void note_request();

// 0 for the usual order of the tasks.
uint64_t schedule_seed();
bool watches_locks();

// ESP-IDF's code for why Wi-Fi is down, or 0.
int link_down_reason();

// Loopback always answers, so the harness lists the ports at which a real network would not.
enum class Blockage : int32_t { None, Refused, Silent };
Blockage blockage_at(uint16_t port);

// Allocations inside it are mbedTLS's, which are counted apart.
class TlsScope {
 public:
  TlsScope();
  ~TlsScope();
  TlsScope(const TlsScope&) = delete;
  static bool is_entered();
};

}  // namespace nimbus::posix
