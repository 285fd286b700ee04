#pragma once

namespace nimbus::esp_idf {

// Returns once everything written has left the chip.
void flush_uart();

}  // namespace nimbus::esp_idf
