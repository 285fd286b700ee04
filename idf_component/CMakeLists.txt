# Nimbus as an ESP-IDF component: the core and the esp_idf port. app/ is a project that uses it.
set(requirements
  driver esp_eth esp_event esp_netif esp_timer esp_wifi fatfs http_parser json lwip mbedtls
  nvs_flash sdmmc vfs wear_levelling)
# The component manager adds joltwallet/littlefs. Without it, the project must supply `littlefs`.
if("$ENV{IDF_COMPONENT_MANAGER}" STREQUAL "0")
  list(APPEND requirements littlefs)
endif()

idf_component_register(SRC_DIRS port/esp_idf PRIV_REQUIRES ${requirements})

include("${CMAKE_CURRENT_LIST_DIR}/cmake/core.cmake")
nimbus_add_core(${COMPONENT_LIB})
# ESP-IDF's own headers need the GNU dialect. -fstack-usage leaves a .su file beside each object.
target_compile_options(${COMPONENT_LIB} PRIVATE -std=gnu++17 -Wall -Wextra -fstack-usage)
