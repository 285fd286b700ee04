# What both ports build: the core's sources, and data/ compiled in.
get_filename_component(NIMBUS_ROOT "${CMAKE_CURRENT_LIST_DIR}" DIRECTORY)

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
  target_include_directories(${target} PUBLIC "${NIMBUS_ROOT}/core" "${NIMBUS_ROOT}/port")
endfunction()
