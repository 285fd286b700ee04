// One partition of the flash image file. A hole in the sparse file reads as zeros, which neither
// littlefs nor NVS takes for data.
#pragma once

#include <cstddef>
#include <cstdint>

namespace nimbus::posix {

class Partition {
 public:
  // Takes the names of the settings that locate it.
  Partition(const char* offset_setting, const char* size_setting);

  void read(size_t offset, void* out, size_t length) const;
  void write(size_t offset, const void* data, size_t length);

  const size_t size;

 private:
  size_t start_;
};

}  // namespace nimbus::posix
