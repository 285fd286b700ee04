#include "flash_chip.hpp"

#include <fcntl.h>
#include <unistd.h>

#include "host.hpp"

namespace nimbus::posix {
namespace {

int image() {
  // In a virtual machine, a power cut also takes the kernel's cache.
  static const int durability = has_setting("NIMBUS_FREE_RUNNING") ? O_DSYNC : 0;
  static const int descriptor = open(setting("NIMBUS_FLASH"), O_RDWR | O_CLOEXEC | durability);
  if (descriptor < 0) host_failure("cannot open the flash image");
  return descriptor;
}

}  // namespace

Partition::Partition(const char* offset_setting, const char* size_setting)
    : size(number_setting(size_setting)), start_(number_setting(offset_setting)) {}

void Partition::read(size_t offset, void* out, size_t length) const {
  if (pread(image(), out, length, start_ + offset) != ssize_t(length)) {
    host_failure("cannot read the flash image");
  }
}

void Partition::write(size_t offset, const void* data, size_t length) {
  if (pwrite(image(), data, length, start_ + offset) != ssize_t(length)) {
    host_failure("cannot write the flash image");
  }
}

}  // namespace nimbus::posix
