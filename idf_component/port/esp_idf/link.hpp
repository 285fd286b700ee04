// The network interface. Kconfig chooses link_wifi.cpp or link_openeth.cpp.
#pragma once

#include <string>

namespace nimbus::esp_idf {

// Called again whenever the credentials change.
void start_link(const std::string& ssid, const std::string& password);
// For the link to call.
void report_link_down(int reason);

}  // namespace nimbus::esp_idf
