// QEMU's OpenCores Ethernet. QEMU's own DHCP server gives it an address.
#include <sdkconfig.h>

#ifdef CONFIG_NIMBUS_NETWORK_OPENETH

#include <esp_eth.h>
#include <esp_eth_mac_openeth.h>
#include <esp_netif.h>

#include "link.hpp"

void nimbus::esp_idf::start_link(const std::string&, const std::string&) {
  static esp_eth_handle_t driver = nullptr;
  if (driver) return;
  const eth_mac_config_t mac = ETH_MAC_DEFAULT_CONFIG();
  eth_phy_config_t phy = ETH_PHY_DEFAULT_CONFIG();
  phy.phy_addr = 1;
  phy.reset_gpio_num = -1;
  phy.autonego_timeout_ms = 100;
  const esp_eth_config_t config =
      ETH_DEFAULT_CONFIG(esp_eth_mac_new_openeth(&mac), esp_eth_phy_new_dp83848(&phy));
  ESP_ERROR_CHECK(esp_eth_driver_install(&config, &driver));
  const esp_netif_config_t interface = ESP_NETIF_DEFAULT_ETH();
  ESP_ERROR_CHECK(esp_netif_attach(esp_netif_new(&interface), esp_eth_new_netif_glue(driver)));
  ESP_ERROR_CHECK(esp_eth_start(driver));
}

#endif
