// lwIP's start-up, the address, the time and what TLS needs from the chip.
#include <esp_event.h>
#include <esp_netif.h>
#include <esp_random.h>
#include <sdkconfig.h>
#ifdef CONFIG_MBEDTLS_CERTIFICATE_BUNDLE
#include <esp_crt_bundle.h>
#endif

#include <atomic>
#include <ctime>

#include "link.hpp"
#include "platform_share.hpp"
#include "port.hpp"

namespace nimbus {
namespace {

// 2025-01-01. Until SNTP has set it, the system clock counts from 1970.
constexpr int64_t kEarliestRealTime = 1735689600;

std::atomic<uint32_t> own_address{0};
void (*report_address)(const char*, int) = nullptr;

void on_got_address(void*, esp_event_base_t, int32_t, void* event) {
  own_address = static_cast<ip_event_got_ip_t*>(event)->ip_info.ip.addr;
  report_address(port::network_address().c_str(), 0);
}

}  // namespace

void esp_idf::report_link_down(int reason) {
  own_address = 0;
  report_address("", reason);
}

void port::network_start(const std::string& ssid, const std::string& password,
                         void (*on_address)(const char*, int)) {
  const esp_idf::PlatformShare share;
  if (!report_address) {
    report_address = on_address;
    ESP_ERROR_CHECK(esp_netif_init());
    // The rest of the app may have made the loop already.
    if (const esp_err_t error = esp_event_loop_create_default(); error != ESP_ERR_INVALID_STATE) {
      ESP_ERROR_CHECK(error);
    }
    for (const ip_event_t event : {IP_EVENT_STA_GOT_IP, IP_EVENT_ETH_GOT_IP}) {
      ESP_ERROR_CHECK(esp_event_handler_register(IP_EVENT, event, on_got_address, nullptr));
    }
  }
  esp_idf::start_link(ssid, password);
}

std::string port::network_address() {
  const esp_ip4_addr_t address{own_address};
  char text[16];
  return esp_ip4addr_ntoa(&address, text, sizeof text);
}

std::optional<int64_t> port::network_time_s() {
  const int64_t now = std::time(nullptr);
  return now >= kEarliestRealTime ? std::optional(now) : std::nullopt;
}

port::Hardware port::hardware() { return {}; }
uint16_t port::http_port() { return 80; }
void port::random_bytes(void* out, size_t length) { esp_fill_random(out, length); }

bool port::trust_public_roots([[maybe_unused]] mbedtls_ssl_config* config) {
#ifdef CONFIG_MBEDTLS_CERTIFICATE_BUNDLE
  return esp_crt_bundle_attach(config) == ESP_OK;
#else
  return false;
#endif
}

}  // namespace nimbus
