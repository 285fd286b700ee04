# The core under libFuzzer, on a port that lives in memory. scripts/fuzz configures and runs this.
cmake_minimum_required(VERSION 3.18)
project(nimbus_fuzz CXX)

set(CMAKE_CXX_STANDARD 17)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(sanitizers -fsanitize=address,undefined -fno-sanitize-recover=all)
add_compile_options(-O1 -g1 -fno-exceptions -fno-rtti -Wall -Wextra -fsanitize=fuzzer-no-link
  ${sanitizers})
# ASan cannot see an index that leaves a string_view but stays inside its block.
add_compile_definitions(_GLIBCXX_ASSERTIONS CONFIG_NIMBUS_TEST_HOOKS)

find_path(CJSON_INCLUDE cJSON.h PATH_SUFFIXES cjson REQUIRED)

include(../cmake/core.cmake)
file(GLOB support CONFIGURE_DEPENDS support/*.cpp)
add_library(nimbus_core STATIC ${support})
nimbus_add_core(nimbus_core)
target_include_directories(nimbus_core PUBLIC .)
target_include_directories(nimbus_core SYSTEM PUBLIC "${CJSON_INCLUDE}")
target_precompile_headers(nimbus_core PRIVATE
  <algorithm> <functional> <map> <memory> <mutex> <optional> <string> <vector>)
target_link_libraries(nimbus_core PUBLIC mbedtls mbedx509 mbedcrypto cjson http_parser)
# support/services.cpp takes this function's place, so that no input can open a socket.
set_source_files_properties("${NIMBUS_ROOT}/core/net/stream.cpp" PROPERTIES
  COMPILE_DEFINITIONS connect_tcp=unused_connect_tcp)

foreach(fuzzer turn http telegram stored)
  add_executable(${fuzzer} ${fuzzer}.cpp)
  target_precompile_headers(${fuzzer} REUSE_FROM nimbus_core)
  target_link_libraries(${fuzzer} PRIVATE nimbus_core)
  target_link_options(${fuzzer} PRIVATE -fsanitize=fuzzer ${sanitizers})
endforeach()
