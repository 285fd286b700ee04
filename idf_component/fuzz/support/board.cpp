#include "support/board.hpp"

#include <algorithm>
#include <cstdlib>
#include <cstring>

namespace nimbus::fuzz {

Board board;

}  // namespace nimbus::fuzz

namespace nimbus::port {
namespace {

using fuzz::board;

constexpr int64_t kBootTime = 1767225600;
constexpr size_t kPsramBytes = 8 * 1024 * 1024;
constexpr size_t kInternalBytes = 128 * 1024;
constexpr size_t kNvsStringMax = 3999;

}  // namespace

int64_t uptime_ms() { return board.uptime_ms; }
std::optional<int64_t> network_time_s() { return kBootTime + board.uptime_ms / 1000; }
void sleep_ms(int64_t duration) { board.uptime_ms += std::max<int64_t>(duration, 0); }
void account_for(Work) {}

void start_task(const char*, size_t, std::function<void()>) { std::abort(); }
const char* task_name() { return "main"; }
size_t stack_headroom(const char*) { return 0; }

Mutex::Mutex() : state_(nullptr) {}
Mutex::~Mutex() { static_cast<void>(state_); }
void Mutex::lock() {}
bool Mutex::try_lock_for_ms(int64_t) { return true; }
void Mutex::unlock() {}

Signal::Signal() : state(nullptr) {}
Signal::~Signal() = default;
void Signal::notify() {}

void wait_any(const Watch*, size_t, int64_t timeout_ms) { sleep_ms(timeout_ms); }

void* allocate(Memory, size_t bytes) { return bytes > kPsramBytes ? nullptr : std::malloc(bytes); }
void release(void* block) { std::free(block); }
HeapStats heap_stats(Memory) {
  return {kInternalBytes, kInternalBytes, kInternalBytes, kInternalBytes, kInternalBytes};
}
bool has_psram() { return true; }
void set_tls_allocator(void* (*)(size_t, size_t), void (*)(void*)) {}

std::optional<std::string> nvs_get(const char*, const char* key, NvsType type) {
  const auto found = board.nvs.find(key);
  if (found == board.nvs.end()) return std::nullopt;
  return type == NvsType::String ? found->second.substr(0, found->second.find('\0'))
                                 : found->second;
}

bool nvs_set(const char*, const char* key, NvsType type, std::string_view value) {
  if (type == NvsType::String && value.size() > kNvsStringMax) return false;
  board.nvs[key] = value;
  return true;
}

Volume& flash() { return board.flash; }
Volume* card() { return board.has_card ? &board.card : nullptr; }

size_t uart_read(char*, size_t, int64_t) { return 0; }

// Copies the text, so that ASan checks it.
void uart_write(std::initializer_list<std::string_view> parts) {
  static std::string line;
  line.clear();
  for (const std::string_view part : parts) line += part;
}

std::string network_address() { return "127.0.0.1"; }
Hardware hardware() { return {}; }
bool trust_public_roots(mbedtls_ssl_config*) { return false; }
void random_bytes(void* out, size_t length) { std::memset(out, 7, length); }

}  // namespace nimbus::port
