// Who holds each block of the heaps. It does nothing unless the harness has asked for it.
#pragma once

#include <cstddef>
#include <cstdint>

namespace nimbus::posix {

class HeapOwners {
 public:
  // nullptr when nobody has asked.
  static HeapOwners* of(const char* heap, size_t total);
  // For each heap and site, the notes `live` and `peak`: `<heap> <bytes> <blocks> <largest free
  // block if these were freed>`. Before them `heap <heap> <largest free block> <used at the peak>`.
  static void note_all();

  void note_taken(uint32_t offset, uint32_t bytes);
  void note_given_back(uint32_t offset);
  void forget_peak();

 private:
  struct Books;
  explicit HeapOwners(Books& books) : books_(books) {}
  void note() const;

  Books& books_;
};

}  // namespace nimbus::posix
