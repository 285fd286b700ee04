// QEMU's OpenCores Ethernet. QEMU's own DHCP server gives it an address.
#include <sdkconfig.h>

#ifdef CONFIG_NIMBUS_NETWORK_OPENETH

#include <esp_eth.h>
#include <esp_eth_mac_openeth.h>
#include <esp_idf_version.h>
#include <esp_netif.h>

#include "link.hpp"
#include "port.hpp"

constexpr int64_t kLeaseWaitMs = 3000;

void nimbus::esp_idf::start_link(const std::string&, const std::string&) {
  static esp_eth_handle_t driver = nullptr;
  if (driver) return;
  const eth_mac_config_t mac = ETH_MAC_DEFAULT_CONFIG();
  eth_phy_config_t phy = ETH_PHY_DEFAULT_CONFIG();
  phy.phy_addr = 1;
  phy.reset_gpio_num = -1;
  phy.autonego_timeout_ms = 100;
#if ESP_IDF_VERSION_MAJOR >= 6
  esp_eth_phy_t* transceiver = esp_eth_phy_new_generic(&phy);
#else
  esp_eth_phy_t* transceiver = esp_eth_phy_new_dp83848(&phy);
#endif
  const esp_eth_config_t config = ETH_DEFAULT_CONFIG(esp_eth_mac_new_openeth(&mac), transceiver);
  ESP_ERROR_CHECK(esp_eth_driver_install(&config, &driver));
  const esp_netif_config_t interface = ESP_NETIF_DEFAULT_ETH();
  ESP_ERROR_CHECK(esp_netif_attach(esp_netif_new(&interface), esp_eth_new_netif_glue(driver)));
  ESP_ERROR_CHECK(esp_eth_start(driver));
  // What DHCP allocates belongs to the caller's PlatformShare.
  const int64_t deadline_ms = port::uptime_ms() + kLeaseWaitMs;
  while (port::network_address() == "0.0.0.0" && port::uptime_ms() < deadline_ms) port::sleep_ms(5);
}

int nimbus::port::signal_strength_dbm() { return 0; }

#endif
