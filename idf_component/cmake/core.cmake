# What both ports build: the core's sources, and data/ compiled in.
get_filename_component(NIMBUS_ROOT "${CMAKE_CURRENT_LIST_DIR}" DIRECTORY)

# Writes data/limits.json as constants, in `folder`/limits.hpp.
function(nimbus_write_limits folder)
  set(limits "${NIMBUS_ROOT}/data/limits.json")
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS "${limits}")
  file(READ "${limits}" text)
  string(REGEX MATCHALL "\"[a-z_]+\" *: *[0-9]+" members "${text}")
  set(header "#pragma once\n\nnamespace nimbus::limits {\n")
  foreach(member IN LISTS members)
    string(REGEX REPLACE "\"([a-z_]+)\" *: *" "constexpr int \\1 = " constant "${member}")
    string(APPEND header "${constant};\n")
  endforeach()
  file(GENERATE OUTPUT "${folder}/limits.hpp" CONTENT "${header}}\n")
endfunction()

function(nimbus_add_core target)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS "${NIMBUS_ROOT}/core/*.cpp")
  file(GLOB data CONFIGURE_DEPENDS "${NIMBUS_ROOT}/data/*")
  set(assets "${CMAKE_CURRENT_BINARY_DIR}/embedded_data.cpp")
  add_custom_command(
    OUTPUT "${assets}"
    COMMAND "${CMAKE_COMMAND}" "-DDATA=${NIMBUS_ROOT}/data" "-DOUTPUT=${assets}"
            -P "${NIMBUS_ROOT}/cmake/embed.cmake"
    DEPENDS ${data} "${NIMBUS_ROOT}/cmake/embed.cmake"
    VERBATIM)
  target_sources(${target} PRIVATE ${sources} "${assets}")
  set(generated "${CMAKE_CURRENT_BINARY_DIR}/generated")
  nimbus_write_limits("${generated}")
  target_include_directories(${target} PUBLIC
    "${NIMBUS_ROOT}/core" "${NIMBUS_ROOT}/port" "${generated}")
endfunction()
