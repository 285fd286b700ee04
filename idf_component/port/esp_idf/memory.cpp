// The two heaps, through heap_caps.
#include <esp_heap_caps.h>
#include <mbedtls/platform.h>

#include <algorithm>

#include "port.hpp"

namespace nimbus::port {
namespace {

// More than the allocator adds to a block.
constexpr size_t kBlockOverhead = 16;

uint32_t caps_of(Memory memory) {
  return MALLOC_CAP_8BIT | (memory == Memory::Internal ? MALLOC_CAP_INTERNAL : MALLOC_CAP_SPIRAM);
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

// Exact to within one block's overhead.
void withhold_internal(size_t bytes) {
  const auto heap = [] { return heap_stats(Memory::Internal); };
  const size_t target = heap().free - std::min(heap().free, bytes);
  for (HeapStats now = heap(); now.free > target + kBlockOverhead; now = heap()) {
    const size_t size = std::min(now.free - target - kBlockOverhead, now.largest_block);
    if (!allocate(Memory::Internal, size)) return;
  }
}

void restart_lowest_free() { heap_caps_monitor_local_minimum_free_size_start(); }

}  // namespace nimbus::port
