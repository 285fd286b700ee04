# A component is named after its folder, and a user's copy may be called anything.
get_filename_component(nimbus_dir "${CMAKE_CURRENT_LIST_DIR}/../.." ABSOLUTE)
get_filename_component(nimbus "${nimbus_dir}" NAME)
idf_component_register(SRCS main.cpp PRIV_REQUIRES "${nimbus}" esp_psram fatfs)

if(CONFIG_NIMBUS_CARD_PARTITION)
  file(MAKE_DIRECTORY "${CMAKE_BINARY_DIR}/empty_card")
  fatfs_create_spiflash_image(card "${CMAKE_BINARY_DIR}/empty_card" FLASH_IN_PROJECT)
endif()
