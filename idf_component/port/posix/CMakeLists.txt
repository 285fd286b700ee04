# The firmware as a Linux program. `nimbus-emu build native` configures and runs this.
cmake_minimum_required(VERSION 3.18)
project(nimbus_native C CXX)

set(LITTLEFS_DIR "" CACHE PATH "The folder that holds littlefs's lfs.c")
option(NIMBUS_TEST_HOOKS "HANG, CLOCK, the ballast and the unsafe options" ON)
option(NIMBUS_SANITIZE "ASan and UBSan" OFF)
option(NIMBUS_RACES "ThreadSanitizer" OFF)
option(NIMBUS_DEBUG "For gdb and gcov" OFF)

set(CMAKE_CXX_STANDARD 17)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
# Fixed low addresses make a backtrace look like the chip's, and addr2line reads it as it is.
add_compile_options(-O1 -fno-pie -fstack-clash-protection -U_FORTIFY_SOURCE)
# With DWARF 5, addr2line 2.40 puts the first function of an included file in the including one.
add_compile_options(-gdwarf-4 -g1)
if(NIMBUS_SANITIZE)
  set(sanitizers -fsanitize=address,undefined,float-cast-overflow -fno-sanitize-recover=all)
  # -O0 builds fastest. Data sections keep the sanitizers' own tables out of static_ram.ld's count.
  add_compile_options(${sanitizers} -O0 -fdata-sections)
  add_compile_definitions(NIMBUS_SANITIZE)
  add_link_options(${sanitizers})
  # The heap's own records lie in the memory that it poisons.
  set_source_files_properties(heap.cpp PROPERTIES
    COMPILE_OPTIONS -fno-sanitize=address SKIP_PRECOMPILE_HEADERS ON)
endif()
if(NIMBUS_RACES)
  # Only the core is watched. The port's own data belongs to the one thread that runs all tasks.
  set(core_options -fsanitize=thread)
  add_compile_definitions(NIMBUS_RACES)
  add_link_options(-fsanitize=thread)
endif()
if(NIMBUS_DEBUG)
  set(core_options --coverage)
  add_compile_options(-O0 -g2 -fdata-sections)
  add_compile_definitions(NIMBUS_DEBUG)
  add_link_options(--coverage)
endif()

find_path(MBEDTLS_INCLUDE mbedtls/ssl.h REQUIRED)
find_path(CJSON_INCLUDE cJSON.h PATH_SUFFIXES cjson REQUIRED)
find_path(HTTP_PARSER_INCLUDE http_parser.h REQUIRED)
find_library(CJSON cjson REQUIRED)
find_library(HTTP_PARSER http_parser REQUIRED)
# Static, because --wrap cannot redirect the allocations of a shared library.
find_library(MBEDTLS libmbedtls.a REQUIRED)
find_library(MBEDX509 libmbedx509.a REQUIRED)
find_library(MBEDCRYPTO libmbedcrypto.a REQUIRED)

add_library(littlefs STATIC "${LITTLEFS_DIR}/lfs.c" "${LITTLEFS_DIR}/lfs_util.c")
target_include_directories(littlefs SYSTEM PUBLIC "${LITTLEFS_DIR}")
target_compile_definitions(littlefs PUBLIC LFS_NO_DEBUG LFS_NO_WARN LFS_NO_ERROR)

include(../../cmake/core.cmake)
add_library(nimbus_core STATIC)
nimbus_add_core(nimbus_core)
target_include_directories(nimbus_core SYSTEM PUBLIC
  "${MBEDTLS_INCLUDE}" "${CJSON_INCLUDE}" "${HTTP_PARSER_INCLUDE}")
target_compile_options(nimbus_core PUBLIC -fno-exceptions -fno-rtti -Wall -Wextra -Werror)
target_compile_options(nimbus_core PRIVATE ${core_options})
target_precompile_headers(nimbus_core PRIVATE
  <algorithm> <functional> <memory> <mutex> <optional> <string> <vector>)
if(NIMBUS_TEST_HOOKS)
  target_compile_definitions(nimbus_core PUBLIC CONFIG_NIMBUS_TEST_HOOKS)
endif()

file(GLOB port_sources CONFIGURE_DEPENDS *.cpp)
add_executable(nimbus ${port_sources})
if(NOT core_options)
  target_precompile_headers(nimbus REUSE_FROM nimbus_core)
endif()
# The harness says which files may be compiled together.
include("${CMAKE_BINARY_DIR}/groups.cmake" OPTIONAL)
set_target_properties(nimbus nimbus_core PROPERTIES UNITY_BUILD ON UNITY_BUILD_MODE GROUP)
target_link_libraries(nimbus PRIVATE
  nimbus_core littlefs "${MBEDTLS}" "${MBEDX509}" "${MBEDCRYPTO}" "${CJSON}" "${HTTP_PARSER}")
set_target_properties(nimbus PROPERTIES LINK_DEPENDS "${CMAKE_CURRENT_SOURCE_DIR}/static_ram.ld")
# Lazy binding would spill kilobytes of registers onto a task's small stack.
target_link_options(nimbus PRIVATE -no-pie -pthread -Wl,-z,now
  "-Wl,-T,${CMAKE_CURRENT_SOURCE_DIR}/static_ram.ld")
foreach(function malloc calloc realloc free strdup strndup asprintf vasprintf
                 getaddrinfo socket bind listen accept connect send recv select close)
  target_link_options(nimbus PRIVATE "-Wl,--wrap=${function}")
endforeach()
