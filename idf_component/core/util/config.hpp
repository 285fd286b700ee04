// Build-time switches. ESP-IDF takes them from Kconfig, the POSIX build from CMake.
#pragma once

#ifdef ESP_PLATFORM
#include "sdkconfig.h"
#endif

namespace nimbus {

constexpr const char* kFirmwareVersion = "0.1.0";

#ifdef CONFIG_NIMBUS_TEST_HOOKS
constexpr bool kTestHooks = true;
#else
constexpr bool kTestHooks = false;
#endif

constexpr const char* kBuildName = kTestHooks ? "test" : "release";

}  // namespace nimbus
