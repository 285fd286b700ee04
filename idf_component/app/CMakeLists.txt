# The ESP32-S3 app. `nimbus-emu build esp32s3` runs this, and so does plain `idf.py build`.
cmake_minimum_required(VERSION 3.16)

set(NIMBUS_FOR board CACHE STRING "What the image is for: board, qemu or wokwi")
set(SDKCONFIG_DEFAULTS sdkconfig.defaults "sdkconfig.${NIMBUS_FOR}")
include("$ENV{IDF_PATH}/tools/cmake/version.cmake")
if(IDF_VERSION_MAJOR GREATER_EQUAL 6)
  list(APPEND SDKCONFIG_DEFAULTS sdkconfig.idf6)
endif()

get_filename_component(nimbus_dir "${CMAKE_CURRENT_LIST_DIR}" DIRECTORY)
set(EXTRA_COMPONENT_DIRS "${nimbus_dir}" $ENV{EXTRA_COMPONENT_DIRS})
set(COMPONENTS main)

include("$ENV{IDF_PATH}/tools/cmake/project.cmake")
project(nimbus)
