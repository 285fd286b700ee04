// A Wi-Fi station that keeps trying to join, with the time from SNTP.
#include <sdkconfig.h>

#ifdef CONFIG_NIMBUS_NETWORK_WIFI

#include <esp_event.h>
#include <esp_netif_sntp.h>
#include <esp_timer.h>
#include <esp_wifi.h>

#include "link.hpp"
#include "nvs_start.hpp"
#include "port.hpp"

namespace nimbus::esp_idf {
namespace {

constexpr uint64_t kRejoinPauseUs = 3000000;

esp_timer_handle_t rejoin_timer = nullptr;

void on_disconnected(void*, esp_event_base_t, int32_t, void* event) {
  report_link_down(static_cast<wifi_event_sta_disconnected_t*>(event)->reason);
  esp_timer_start_once(rejoin_timer, kRejoinPauseUs);
}

void start_radio() {
  // The radio keeps its calibration in NVS.
  start_nvs();
  esp_netif_create_default_wifi_sta();
  wifi_init_config_t config = WIFI_INIT_CONFIG_DEFAULT();
  config.nvs_enable = false;
  ESP_ERROR_CHECK(esp_wifi_init(&config));
  esp_timer_create_args_t timer{};
  timer.name = "rejoin";
  timer.callback = [](void*) { esp_wifi_connect(); };
  ESP_ERROR_CHECK(esp_timer_create(&timer, &rejoin_timer));
  ESP_ERROR_CHECK(esp_event_handler_register(WIFI_EVENT, WIFI_EVENT_STA_DISCONNECTED,
                                             on_disconnected, nullptr));
  ESP_ERROR_CHECK(esp_wifi_set_mode(WIFI_MODE_STA));
  // Started even without a network, because the random number generator draws on the radio.
  ESP_ERROR_CHECK(esp_wifi_start());
  const esp_sntp_config_t time = ESP_NETIF_SNTP_DEFAULT_CONFIG(CONFIG_NIMBUS_SNTP_SERVER);
  ESP_ERROR_CHECK(esp_netif_sntp_init(&time));
}

}  // namespace

void start_link(const std::string& ssid, const std::string& password) {
  if (!rejoin_timer) start_radio();
  if (ssid.empty()) return;
  wifi_config_t config{};
  ssid.copy(reinterpret_cast<char*>(config.sta.ssid), sizeof config.sta.ssid);
  password.copy(reinterpret_cast<char*>(config.sta.password), sizeof config.sta.password);
  esp_wifi_disconnect();
  if (esp_wifi_set_config(WIFI_IF_STA, &config) != ESP_OK)
    return report_link_down(WIFI_REASON_UNSPECIFIED);
  esp_wifi_connect();
}

}  // namespace nimbus::esp_idf

int nimbus::port::signal_strength_dbm() {
  wifi_ap_record_t access_point;
  return esp_wifi_sta_get_ap_info(&access_point) == ESP_OK ? access_point.rssi : 0;
}

#endif
