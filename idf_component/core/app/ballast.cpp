#include "app/ballast.hpp"

#include <algorithm>
#include <new>
#include <utility>

#include "util/log.hpp"

namespace nimbus {
namespace {

constexpr size_t kPinBytes = 248;

port::HeapStats heap() { return port::heap_stats(port::Memory::Internal); }

struct Hole {
  Hole* next;
};

// Fills the heap with holes of at most `largest` bytes, each followed by a small block that stays,
// until `wanted` bytes of holes exist. Returns them, still allocated.
Hole* carve_holes(size_t largest, size_t wanted) {
  Hole* holes = nullptr;
  const size_t free_before = heap().free;
  size_t pinned = 0;
  while (free_before - heap().free - pinned < wanted) {
    const size_t size = std::min(largest, heap().largest_block);
    void* block = size < sizeof(Hole) ? nullptr : port::allocate(port::Memory::Internal, size);
    if (!block) break;
    holes = new (block) Hole{holes};
    const size_t free_unpinned = heap().free;
    // A pin may fill some older gap first; it has landed once the largest block shrinks.
    for (const size_t rest = heap().largest_block; heap().largest_block == rest;) {
      if (!port::allocate(port::Memory::Internal, kPinBytes)) break;
    }
    pinned += free_unpinned - heap().free;
  }
  return holes;
}

}  // namespace

void reserve_ballast(const Options& options) {
  if (!options.free_heap) port::withhold_internal(options.ballast);
}

void shape_heap(const Options& options) {
  if (!options.free_heap && !options.largest_block) return;
  const size_t wanted = options.free_heap.value_or(heap().free);
  if (options.largest_block) {
    // Rounded down, because the allocator rounds a request up.
    Hole* hole = carve_holes(*options.largest_block / 16 * 16 - 8, wanted);
    port::withhold_internal(heap().free);
    while (hole) port::release(std::exchange(hole, hole->next));
  }
  if (heap().free > wanted) port::withhold_internal(heap().free - wanted);
  if (options.free_heap && heap().free < wanted) {
    log_error("ballast", "free_heap %u is out of reach: %u bytes are free", unsigned(wanted),
              unsigned(heap().free));
  }
  port::restart_lowest_free();
}

}  // namespace nimbus
