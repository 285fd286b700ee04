// The two heaps, and the routes into them: `new`, malloc (wrapped by the linker) and the port.
#include <algorithm>
#include <cstdarg>
#include <cstdlib>
#include <cstring>
#include <new>
#include <optional>
#include <unordered_map>
#include <utility>

#include "heap.hpp"
#include "host.hpp"
#include "port.hpp"
#include "sanitizer.hpp"
#include "scheduler.hpp"
#include "tripwire.hpp"

extern "C" {
void* __real_malloc(size_t bytes);
void* __real_calloc(size_t count, size_t size);
void* __real_realloc(void* block, size_t bytes);
void __real_free(void* block);
int __real_vasprintf(char** out, const char* format, va_list arguments);
extern char nimbus_static_start[], nimbus_static_end[], nimbus_tls_start[], nimbus_tls_end[];
}

namespace nimbus::posix {
namespace {

// CONFIG_SPIRAM_MALLOC_ALWAYSINTERNAL
constexpr size_t kSmallObject = 128;

void* (*tls_calloc)(size_t, size_t) = nullptr;

Heap& heap_of(port::Memory memory) {
  static Heap internal("internal",
                       std::max<int64_t>(0, number_setting("NIMBUS_INTERNAL_HEAP") -
                                                (nimbus_static_end - nimbus_static_start)));
  static Heap psram("psram", number_setting("NIMBUS_PSRAM"));
  return memory == port::Memory::Internal ? internal : psram;
}

Heap* owner_of(const void* block) {
  for (const auto memory : {port::Memory::Psram, port::Memory::Internal}) {
    if (heap_of(memory).owns(block)) return &heap_of(memory);
  }
  return nullptr;
}

// A sanitizer knows who allocated and freed a block only if that came from its own malloc. So
// the firmware gets such a block, and its twin on the device's heap keeps the figures right.
struct Twin {
  void* charged;
  size_t bytes;
};

std::unordered_map<void*, Twin>& twins() {
  static auto& instance = *new std::unordered_map<void*, Twin>;
  return instance;
}

// The table's own nodes are freed by way of the table.
struct InTable {
  InTable() { is_entered = true; }
  ~InTable() { is_entered = false; }
  static inline bool is_entered = false;
};

void* hand_out(void* block, size_t bytes) {
  if (!kSanitized || !block || TlsScope::is_entered()) return block;
  void* watched = __real_malloc(bytes);
  HostScope host;
  const InTable inside;
  twins()[watched] = {block, bytes};
  return watched;
}

std::optional<Twin> twin_of(void* block, bool forgets) {
  if (!kSanitized || InTable::is_entered) return std::nullopt;
  HostScope host;
  const InTable inside;
  const auto found = twins().find(block);
  const auto twin = found == twins().end() ? std::nullopt : std::optional(found->second);
  if (twin && forgets) twins().erase(found);
  return twin;
}

// ESP-IDF gives mbedTLS a small send buffer, and distributions a full-size one. So that buffer
// lives on the host, and the device's heap is charged what the chip's would be.
struct SendBuffer {
  void* on_host;
  void* charged;
};
constexpr size_t kFullRecord = 16384;
SendBuffer send_buffers[16];

SendBuffer* send_buffer_at(const void* block) {
  const auto is_it = [&](const SendBuffer& buffer) { return buffer.on_host == block; };
  SendBuffer* found = std::find_if(std::begin(send_buffers), std::end(send_buffers), is_it);
  return found == std::end(send_buffers) ? nullptr : found;
}

void* allocate_for_tls(size_t count, size_t size) {
  // A session asks for its two record buffers in a row, and the second is for sending.
  static size_t previous = 0;
  const size_t bytes = count * size;
  const bool is_for_sending = std::exchange(previous, bytes) == bytes && bytes > kFullRecord;
  SendBuffer* buffer = is_for_sending ? send_buffer_at(nullptr) : nullptr;
  if (!buffer) return tls_calloc(count, size);
  static const size_t content = std::max<int64_t>(
      number_setting("NIMBUS_TLS_SEND_BUFFER") - number_setting("NIMBUS_TLS_HOST_EXCESS"), 0);
  if (void* charged = tls_calloc(1, bytes - kFullRecord + content)) {
    *buffer = {__real_calloc(count, size), charged};
  }
  return buffer->on_host;
}

// As ESP-IDF's malloc: the preferred heap for that size, then the other.
void* allocate_anywhere(size_t bytes) {
  if (!charging_device) return __real_malloc(bytes);
  maybe_switch();
  if (allocation_fails(bytes)) return nullptr;
  Heap& internal = heap_of(port::Memory::Internal);
  Heap& psram = heap_of(port::Memory::Psram);
  const bool small = bytes < kSmallObject;
  void* block = (small ? internal : psram).allocate(bytes);
  if (!block) block = log_if_refused((small ? psram : internal).allocate(bytes), bytes, "any");
  return hand_out(block, bytes);
}

}  // namespace
}  // namespace nimbus::posix

namespace nimbus::port {

void* allocate(Memory memory, size_t bytes) {
  posix::maybe_switch();
  if (posix::allocation_fails(bytes)) return nullptr;
  const char* name = memory == Memory::Internal ? "internal" : "psram";
  void* block = posix::log_if_refused(posix::heap_of(memory).allocate(bytes), bytes, name);
  return posix::hand_out(block, bytes);
}

void release(void* block) {
  if (!block) return;
  posix::Heap* heap = posix::owner_of(block);
  if (heap) return heap->release(block);
  if (const auto twin = posix::twin_of(block, true)) release(twin->charged);
  if (auto* buffer = posix::send_buffer_at(block)) release(std::exchange(*buffer, {}).charged);
  __real_free(block);
}

HeapStats heap_stats(Memory memory) { return posix::heap_of(memory).stats(); }

bool has_psram() {
  static const bool present = posix::number_setting("NIMBUS_PSRAM") > 0;
  return present;
}

// Distributions build mbedTLS without its allocator hook. So its calls to calloc are diverted.
void set_tls_allocator(void* (*calloc_function)(size_t, size_t), void (*)(void*)) {
  posix::tls_calloc = calloc_function;
}

void withhold_internal(size_t bytes) { posix::heap_of(Memory::Internal).withhold(bytes); }
std::optional<size_t> firmware_internal_bytes() { return std::nullopt; }
void restart_lowest_free() { posix::heap_of(Memory::Internal).restart_lowest_free(); }

}  // namespace nimbus::port

using nimbus::posix::allocate_anywhere;

extern "C" {

void* __wrap_malloc(size_t bytes) { return allocate_anywhere(bytes); }
void __wrap_free(void* block) { nimbus::port::release(block); }

void* __wrap_calloc(size_t count, size_t size) {
  using namespace nimbus::posix;
  const char* caller = static_cast<char*>(__builtin_return_address(0));
  if (caller < nimbus_tls_start || caller >= nimbus_tls_end) {
    size_t bytes = 0;
    void* block = __builtin_mul_overflow(count, size, &bytes) ? nullptr : allocate_anywhere(bytes);
    return block ? std::memset(block, 0, bytes) : nullptr;
  }
  const TlsScope tls;
  const Uninterrupted whole;
  return charging_device && tls_calloc ? allocate_for_tls(count, size) : __real_calloc(count, size);
}

void* __wrap_realloc(void* block, size_t bytes) {
  if (!block) return allocate_anywhere(bytes);
  const nimbus::posix::Heap* heap = nimbus::posix::owner_of(block);
  const auto twin = nimbus::posix::twin_of(block, false);
  if (!heap && !twin) return __real_realloc(block, bytes);
  const size_t kept = std::min(bytes, twin ? twin->bytes : heap->payload_size(block));
  void* moved = allocate_anywhere(bytes);
  if (moved) std::memcpy(moved, block, kept);
  if (moved || bytes == 0) nimbus::port::release(block);
  return moved;
}

// The C library is shared, so the linker cannot divert the allocations inside these.
char* __wrap_strndup(const char* text, size_t most) {
  const size_t length = strnlen(text, most);
  char* copy = static_cast<char*>(allocate_anywhere(length + 1));
  if (copy) static_cast<char*>(std::memcpy(copy, text, length))[length] = 0;
  return copy;
}

char* __wrap_strdup(const char* text) { return __wrap_strndup(text, std::strlen(text)); }

int __wrap_vasprintf(char** out, const char* format, va_list arguments) {
  char* on_host = nullptr;
  const int length = __real_vasprintf(&on_host, format, arguments);
  if (length < 0) return length;
  *out = static_cast<char*>(allocate_anywhere(length + 1));
  if (*out) std::memcpy(*out, on_host, length + 1);
  __real_free(on_host);
  return *out ? length : -1;
}

int __wrap_asprintf(char** out, const char* format, ...) {
  va_list arguments;
  va_start(arguments, format);
  const int length = __wrap_vasprintf(out, format, arguments);
  va_end(arguments);
  return length;
}

}  // extern "C"

void* operator new(size_t bytes) {
  for (;;) {
    if (void* block = allocate_anywhere(std::max<size_t>(bytes, 1))) return block;
    const std::new_handler handler = std::get_new_handler();
    handler ? handler() : std::abort();
  }
}

void* operator new(size_t bytes, const std::nothrow_t&) noexcept {
  return allocate_anywhere(std::max<size_t>(bytes, 1));
}

void operator delete(void* block) noexcept { nimbus::port::release(block); }
void operator delete(void* block, size_t) noexcept { nimbus::port::release(block); }
