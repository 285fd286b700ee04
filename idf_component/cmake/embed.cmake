# Run as a script: writes OUTPUT, a C++ file that defines nimbus::asset() over the files in DATA.
file(GLOB names RELATIVE "${DATA}" "${DATA}/*")
set(source "#include \"util/assets.hpp\"\n\nstd::string_view nimbus::asset(std::string_view file) {\n")
foreach(name IN LISTS names)
  file(READ "${DATA}/${name}" hex HEX)
  string(REGEX REPLACE "(..)" "\\\\x\\1" escaped "${hex}")
  # A checkout with CRLF line ends must give the same firmware.
  string(REPLACE "\\x0d\\x0a" "\\x0a" escaped "${escaped}")
  string(REGEX REPLACE "^\\\\xef\\\\xbb\\\\xbf" "" escaped "${escaped}")
  string(APPEND source "  if (file == \"${name}\") return \"${escaped}\";\n")
endforeach()
file(WRITE "${OUTPUT}" "${source}  return \"\";\n}\n")
