#pragma once

namespace nimbus::esp_idf {

// Does nothing when NVS is already open.
void start_nvs();

}  // namespace nimbus::esp_idf
