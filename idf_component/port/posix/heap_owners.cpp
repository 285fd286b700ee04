#include "heap_owners.hpp"

#include <algorithm>
#include <array>
#include <map>
#include <string>
#include <unordered_map>
#include <utility>

#include "call_stack.hpp"
#include "host.hpp"
#include "tripwire.hpp"

namespace nimbus::posix {
namespace {

// A handshake makes many thousand smaller allocations, which are put down to the one before.
constexpr uint32_t kSmallForTls = 1024;
// Beyond this, a heap is PSRAM with thousands of blocks, and never short of a large one.
constexpr size_t kPinnedHeapMax = 1024 * 1024;

std::array<HeapOwners*, 2>& every_heap() {
  static std::array<HeapOwners*, 2> heaps;
  return heaps;
}

}  // namespace

struct HeapOwners::Books {
  struct Held {
    size_t bytes = 0, blocks = 0;
  };
  using Holdings = std::unordered_map<uint64_t, Held>;
  struct Block {
    uint32_t bytes;
    uint64_t site;
  };

  size_t largest_gap_without(uint64_t site) const {
    size_t largest = 0, start = 0;
    for (const auto& [offset, block] : blocks) {
      if (block.site == site) continue;
      largest = std::max(largest, offset - start);
      start = offset + block.bytes;
    }
    return std::max(largest, total - std::min(start, total));
  }

  const char* name;
  size_t total, used = 0, most_used = 0;
  std::map<uint32_t, Block> blocks = {};
  Holdings live = {}, peak = {};
  // The live blocks are copied at the first free after a peak, not at each allocation.
  bool is_at_peak = false;
};

HeapOwners* HeapOwners::of(const char* heap, size_t total) {
  if (!has_setting("NIMBUS_HEAP_OWNERS")) return nullptr;
  HostScope host;
  return every_heap()[every_heap()[0] != nullptr] = new HeapOwners(*new Books{heap, total});
}

void HeapOwners::note_taken(uint32_t offset, uint32_t bytes) {
  HostScope host;
  static uint64_t tls_site = 0;
  const bool is_tls = TlsScope::is_entered();
  const uint64_t site = is_tls && tls_site && bytes < kSmallForTls ? tls_site : current_site();
  if (is_tls) tls_site = site;
  books_.blocks[offset] = {bytes, site};
  books_.live[site].bytes += bytes;
  ++books_.live[site].blocks;
  if ((books_.used += bytes) <= books_.most_used) return;
  books_.most_used = books_.used;
  books_.is_at_peak = true;
}

void HeapOwners::note_given_back(uint32_t offset) {
  HostScope host;
  if (std::exchange(books_.is_at_peak, false)) books_.peak = books_.live;
  const Books::Block block = books_.blocks.extract(offset).mapped();
  books_.used -= block.bytes;
  Books::Held& held = books_.live[block.site];
  held.bytes -= block.bytes;
  if (--held.blocks == 0) books_.live.erase(block.site);
}

void HeapOwners::forget_peak() {
  books_.most_used = books_.used;
  books_.is_at_peak = true;
}

void HeapOwners::note() const {
  using std::to_string;
  const Books& books = books_;
  write_note(
      {"heap", books.name, to_string(books.largest_gap_without(0)), to_string(books.most_used)}, 0);
  for (const auto& [site, held] : books.live) {
    const size_t gap = books.total <= kPinnedHeapMax ? books.largest_gap_without(site) : 0;
    write_note({"live", books.name, to_string(held.bytes), to_string(held.blocks), to_string(gap)},
               site);
  }
  for (const auto& [site, held] : books.is_at_peak ? books.live : books.peak) {
    write_note({"peak", books.name, to_string(held.bytes), to_string(held.blocks), "0"}, site);
  }
}

void HeapOwners::note_all() {
  HostScope host;
  for (const HeapOwners* heap : every_heap()) {
    if (heap) heap->note();
  }
}

}  // namespace nimbus::posix
