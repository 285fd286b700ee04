// Tells ESP-IDF's use of internal RAM from the firmware's, so that a QEMU build can be left the
// same free heap on every ESP-IDF version and still show what the firmware itself keeps.
#pragma once

#include <cstddef>

namespace nimbus::esp_idf {

// What the internal heap loses while this lives is ESP-IDF's. It is exact during the boot, when no
// other task of the firmware runs.
class PlatformShare {
 public:
  PlatformShare();
  ~PlatformShare();

 private:
  size_t free_before_;
};

}  // namespace nimbus::esp_idf
