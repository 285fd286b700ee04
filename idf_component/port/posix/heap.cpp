#include "heap.hpp"

#include <sys/mman.h>

#include <algorithm>

#include "call_stack.hpp"
#include "host.hpp"
#include "panic.hpp"
#include "sanitizer.hpp"
#include "scheduler.hpp"
#include "util/log.hpp"

namespace nimbus::posix {
namespace {

constexpr uint32_t kHeader = 8;
constexpr uint32_t kAlignment = 16;
// Puts every payload on a 16-byte boundary, as the host's ABI needs.
constexpr uint32_t kFirstBlock = kAlignment - kHeader;

int class_of(uint32_t size) { return 31 - __builtin_clz(size); }

}  // namespace

struct Heap::Block {
  uint32_t size : 31;
  uint32_t used : 1;
  uint32_t previous_size;
  // A used block's payload starts here.
  uint32_t next_free;
  uint32_t previous_free;
};

Heap::Heap(const char* name, size_t bytes)
    : owners_(HeapOwners::of(name, bytes)),
      end_(kFirstBlock + bytes / kAlignment * kAlignment),
      total_(end_ - kFirstBlock),
      free_(total_),
      lowest_free_(total_) {
  void* mapped =
      mmap(nullptr, end_ + kAlignment, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (mapped == MAP_FAILED) host_failure("cannot map a heap");
  arena_ = static_cast<char*>(mapped);
  // Only what a caller asked for is ever unpoisoned, so headers and padding guard each block.
  poison(arena_, end_ + kAlignment);
  at(end_)->used = true;
  if (total_ == 0) return;
  resize(at(kFirstBlock), total_);
  link(at(kFirstBlock));
  restart_lowest_free();
}

Heap::Block* Heap::at(uint32_t offset) const { return reinterpret_cast<Block*>(arena_ + offset); }

uint32_t Heap::offset_of(const Block* block) const {
  return reinterpret_cast<const char*>(block) - arena_;
}

void Heap::resize(Block* block, uint32_t size) {
  block->size = size;
  at(offset_of(block) + size)->previous_size = size;
}

void Heap::link(Block* block) {
  uint32_t& head = free_lists_[class_of(block->size)];
  block->used = false;
  block->next_free = head;
  block->previous_free = 0;
  if (head) at(head)->previous_free = offset_of(block);
  head = offset_of(block);
}

void Heap::unlink(Block* block) {
  uint32_t& head = free_lists_[class_of(block->size)];
  (block->previous_free ? at(block->previous_free)->next_free : head) = block->next_free;
  if (block->next_free) at(block->next_free)->previous_free = block->previous_free;
}

Heap::Block* Heap::find(uint32_t size) const {
  for (int size_class = class_of(size); size_class < kClasses; ++size_class) {
    for (uint32_t offset = free_lists_[size_class]; offset; offset = at(offset)->next_free) {
      if (at(offset)->size >= size) return at(offset);
    }
  }
  return nullptr;
}

void* Heap::allocate(size_t bytes) {
  if (bytes == 0 || bytes > free_) return nullptr;
  const uint32_t size = (bytes + kHeader + kAlignment - 1) / kAlignment * kAlignment;
  Block* block = size <= free_ ? find(size) : nullptr;
  if (!block) return nullptr;
  unlink(block);
  if (const uint32_t rest = block->size - size) {
    resize(block, size);
    Block* remainder = at(offset_of(block) + size);
    resize(remainder, rest);
    link(remainder);
  }
  block->used = true;
  unpoison(&block->next_free, bytes);
  set_free(free_ - size);
  if (owners_) owners_->note_taken(offset_of(block), size);
  return &block->next_free;
}

void Heap::release(void* payload) {
  Block* block = at(static_cast<char*>(payload) - arena_ - kHeader);
  const uint32_t after = offset_of(block) + block->size;
  if (!block->used || after > end_ || at(after)->previous_size != block->size) {
    panic_corrupt_heap(payload);
  }
  if (owners_) owners_->note_given_back(offset_of(block));
  poison(payload, block->size - kHeader);
  free_ += block->size;
  block->used = false;
  if (Block* next = at(after); !next->used) {
    unlink(next);
    resize(block, block->size + next->size);
  }
  if (Block* previous = at(offset_of(block) - block->previous_size);
      previous != block && !previous->used) {
    unlink(previous);
    resize(previous, previous->size + block->size);
    block = previous;
  }
  link(block);
}

void Heap::withhold(size_t bytes) {
  const size_t target = free_ - std::min(free_, bytes);
  while (free_ - target >= kAlignment) {
    const size_t block = (free_ - target) / kAlignment * kAlignment;
    if (!allocate(std::min(block - kHeader, largest_block()))) break;
  }
  // A remainder too small for a block is only subtracted from the free count.
  set_free(target);
}

void Heap::set_free(size_t bytes) {
  free_ = bytes;
  lowest_free_ = std::min(lowest_free_, free_);
  lowest_largest_block_ = std::min(lowest_largest_block_, largest_block());
}

void Heap::restart_lowest_free() {
  lowest_free_ = free_;
  lowest_largest_block_ = largest_block();
  if (owners_) owners_->forget_peak();
}

bool Heap::owns(const void* payload) const { return payload > arena_ && payload < arena_ + end_; }

size_t Heap::payload_size(void* payload) const {
  return usable_bytes(payload, at(static_cast<char*>(payload) - arena_ - kHeader)->size - kHeader);
}

port::HeapStats Heap::stats() const {
  return {total_, free_, lowest_free_, largest_block(), lowest_largest_block_};
}

size_t Heap::largest_block() const {
  uint32_t largest = 0;
  for (int size_class = kClasses - 1; size_class >= 0 && !largest; --size_class) {
    for (uint32_t offset = free_lists_[size_class]; offset; offset = at(offset)->next_free) {
      largest = std::max<uint32_t>(largest, at(offset)->size);
    }
  }
  largest = std::min<size_t>(largest, free_ / kAlignment * kAlignment);
  return largest ? largest - kHeader : 0;
}

void* log_if_refused(void* block, size_t bytes, const char* heap) {
  if (!block && bytes) {
    log_warning("heap", "allocation failed: size=%zu heap=%s task=%s", bytes, heap, running_task());
    if (has_setting("NIMBUS_HEAP_OWNERS")) {
      write_note({"refused", heap, std::to_string(bytes)}, current_site());
    }
  }
  return block;
}

}  // namespace nimbus::posix
