# Nimbus as an ESP-IDF component: the core and the esp_idf port. app/ is a project that uses it.
set(requirements
  esp_driver_sdmmc esp_driver_uart esp_eth esp_event esp_netif esp_timer esp_wifi fatfs http_parser
  lwip mbedtls nvs_flash sdmmc vfs wear_levelling)
# The component manager adds what idf_component.yml lists. Without it, the project must supply them.
if("$ENV{IDF_COMPONENT_MANAGER}" STREQUAL "0")
  list(APPEND requirements littlefs)
  if(IDF_VERSION_MAJOR GREATER_EQUAL 6)
    list(APPEND requirements cjson)
  endif()
endif()
if(IDF_VERSION_MAJOR LESS 6)
  list(APPEND requirements json)
endif()

if(CONFIG_NIMBUS_QEMU)
  include("${CMAKE_CURRENT_LIST_DIR}/cmake/qemu.cmake")
  set(own_ram "${CMAKE_CURRENT_BINARY_DIR}/own_ram")
  nimbus_mark_own_ram("${own_ram}")
  set(fragments "${own_ram}.lf")
endif()

idf_component_register(SRC_DIRS port/esp_idf PRIV_REQUIRES ${requirements} LDFRAGMENTS ${fragments})

include("${CMAKE_CURRENT_LIST_DIR}/cmake/core.cmake")
nimbus_add_core(${COMPONENT_LIB})
if(CONFIG_NIMBUS_QEMU)
  target_linker_script(${COMPONENT_LIB} INTERFACE "${own_ram}.ld")
  target_link_libraries(${COMPONENT_LIB} INTERFACE "-Wl,--wrap=app_main" "-u __wrap_app_main")
endif()
if(CONFIG_NIMBUS_CARD_PARTITION)
  target_link_libraries(${COMPONENT_LIB} INTERFACE
    "-Wl,--wrap=wl_read,--wrap=wl_write" "-u __wrap_wl_read")
endif()
# ESP-IDF's own headers need the GNU dialect. -fstack-usage leaves a .su file beside each object.
target_compile_options(${COMPONENT_LIB} PRIVATE -std=gnu++17 -Wall -Wextra -fstack-usage)
