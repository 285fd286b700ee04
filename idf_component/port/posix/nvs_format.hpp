// ESP-IDF's NVS partition format, version 2, read and written whole.
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <utility>

namespace nimbus::posix {

struct NvsValue {
  static constexpr uint8_t kString = 0x21;
  static constexpr uint8_t kBlob = 0x48;

  uint8_t type;
  // For an integer type, its eight raw bytes.
  std::string data;
};

// By namespace and key.
using NvsContents = std::map<std::pair<std::string, std::string>, NvsValue>;

NvsContents decode_nvs(const std::string& partition);
// Nothing when the contents do not fit. One page always stays empty, as ESP-IDF requires.
std::optional<std::string> encode_nvs(const NvsContents& contents, size_t partition_bytes);

}  // namespace nimbus::posix
