// A bounded heap: segregated free lists, first fit within a size class, immediate coalescing.
#pragma once

#include <cstddef>
#include <cstdint>

#include "heap_owners.hpp"
#include "port.hpp"

namespace nimbus::posix {

class Heap {
 public:
  Heap(const char* name, size_t bytes);

  void* allocate(size_t bytes);
  void release(void* payload);
  void withhold(size_t bytes);
  void restart_lowest_free();

  bool owns(const void* payload) const;
  size_t payload_size(void* payload) const;
  port::HeapStats stats() const;

 private:
  struct Block;
  static constexpr int kClasses = 32;

  Block* at(uint32_t offset) const;
  uint32_t offset_of(const Block* block) const;
  void link(Block* block);
  void unlink(Block* block);
  void resize(Block* block, uint32_t size);
  Block* find(uint32_t size) const;
  size_t largest_block() const;
  void set_free(size_t bytes);

  HeapOwners* const owners_;
  char* arena_;
  uint32_t end_;
  size_t total_;
  size_t free_;
  size_t lowest_free_;
  size_t lowest_largest_block_ = 0;
  // Offsets into the arena; 0 is none.
  uint32_t free_lists_[kClasses] = {};
};

// Returns `block`. Without one, it logs the request that `heap` could not meet.
void* log_if_refused(void* block, size_t bytes, const char* heap);

}  // namespace nimbus::posix
