#include "app/firmware.hpp"

extern "C" void app_main() { nimbus::start_firmware(); }
