// The two heaps, through heap_caps.
#include <esp_heap_caps.h>
#include <mbedtls/platform.h>

#include <algorithm>

#include "port.hpp"

namespace nimbus::port {
namespace {

constexpr size_t kBlockHeader = 4;
constexpr size_t kSmallestBlock = 16;
// Above this the allocator may round a request up to its size class.
constexpr size_t kExactUpTo = 128;

uint32_t caps_of(Memory memory) {
  return MALLOC_CAP_8BIT | (memory == Memory::Internal ? MALLOC_CAP_INTERNAL : MALLOC_CAP_SPIRAM);
}

// Returns what is still to be taken when the heap runs out.
size_t take_internal(size_t bytes) {
  for (HeapStats before = heap_stats(Memory::Internal); bytes >= kSmallestBlock;) {
    const size_t safe = bytes > kExactUpTo ? bytes - std::max(bytes / 4, kExactUpTo / 2) : bytes;
    if (!allocate(Memory::Internal, std::min(safe - kBlockHeader, before.largest_block))) break;
    const HeapStats after = heap_stats(Memory::Internal);
    bytes -= std::min(bytes, before.free - std::min(before.free, after.free));
    before = after;
  }
  return bytes;
}

}  // namespace

void* allocate(Memory memory, size_t bytes) { return heap_caps_malloc(bytes, caps_of(memory)); }
void release(void* block) { heap_caps_free(block); }

HeapStats heap_stats(Memory memory) {
  const uint32_t caps = caps_of(memory);
  // Finding the largest block walks the heap with interrupts off, which PSRAM is too big for.
  const size_t largest = memory == Memory::Internal ? heap_caps_get_largest_free_block(caps) : 0;
  return {heap_caps_get_total_size(caps), heap_caps_get_free_size(caps),
          heap_caps_get_minimum_free_size(caps), largest, largest};
}

bool has_psram() {
  static const bool present = heap_caps_get_total_size(MALLOC_CAP_SPIRAM) > 0;
  return present;
}

void set_tls_allocator(void* (*calloc_function)(size_t, size_t), void (*free_function)(void*)) {
  mbedtls_platform_set_calloc_free(calloc_function, free_function);
}

// The chip's heap lies in several regions. The small ones go first, so that what is left is in one
// piece, as on the other targets.
void withhold_internal(size_t bytes) {
  void* widest = allocate(Memory::Internal, heap_stats(Memory::Internal).largest_block);
  bytes = take_internal(bytes);
  release(widest);
  take_internal(bytes);
}

void restart_lowest_free() { heap_caps_monitor_local_minimum_free_size_start(); }

}  // namespace nimbus::port
