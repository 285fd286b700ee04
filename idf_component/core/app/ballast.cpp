#include "app/ballast.hpp"

#include <algorithm>
#include <new>
#include <utility>

#include "util/log.hpp"

namespace nimbus {
namespace {

constexpr size_t kPinBytes = 248;
constexpr size_t kShrinkStep = 16;

port::HeapStats heap() { return port::heap_stats(port::Memory::Internal); }

struct Hole {
  Hole* next;
};

// An allocator may round a request up, so this asks for less until the block is small enough.
void* allocate_at_most(size_t& bytes, size_t limit) {
  for (; bytes >= kShrinkStep; bytes -= kShrinkStep) {
    const size_t free_before = heap().free;
    void* block = port::allocate(port::Memory::Internal, bytes);
    if (!block || free_before - heap().free <= limit) return block;
    port::release(block);
  }
  return nullptr;
}

// Fills the heap with holes of at most `largest` bytes, each followed by a small block that stays,
// until `wanted` bytes of holes exist. Returns them, still allocated.
Hole* carve_holes(size_t largest, size_t wanted) {
  // With a single gap left, each block lands right behind the one before.
  void* widest = port::allocate(port::Memory::Internal, heap().largest_block);
  port::withhold_internal(heap().free);
  port::release(widest);

  Hole* holes = nullptr;
  size_t size = largest / 16 * 16 - 8;
  for (size_t carved = 0; carved < wanted;) {
    const size_t free_before = heap().free;
    size = std::min(size, heap().largest_block);
    void* block = allocate_at_most(size, largest);
    if (!block) break;
    holes = new (block) Hole{holes};
    carved += free_before - heap().free;
    port::allocate(port::Memory::Internal, kPinBytes);
  }
  return holes;
}

// The free heap that the firmware's own use leaves of its budget.
std::optional<size_t> left_of(size_t budget) {
  const std::optional<size_t> used = budget ? port::firmware_internal_bytes() : std::nullopt;
  return used ? std::optional(budget - std::min(budget, *used)) : std::nullopt;
}

}  // namespace

void reserve_ballast(const Options& options) {
  if (!options.free_heap && !left_of(options.ram_budget)) port::withhold_internal(options.ballast);
}

void shape_heap(const Options& options) {
  const auto chosen = options.free_heap ? options.free_heap : left_of(options.ram_budget);
  if (!chosen && !options.largest_block) return;
  const size_t wanted = chosen.value_or(heap().free);
  if (options.largest_block) {
    Hole* hole = carve_holes(*options.largest_block, wanted);
    port::withhold_internal(heap().free);
    while (hole) port::release(std::exchange(hole, hole->next));
  }
  if (const size_t free = heap().free; free >= wanted) {
    port::withhold_internal(free - wanted);
  } else if (options.free_heap) {
    log_error("ballast", "free_heap %u is out of reach: %u bytes are free", unsigned(wanted),
              unsigned(free));
  }
  port::restart_lowest_free();
}

}  // namespace nimbus
