#include "util/base64.hpp"

#include <mbedtls/base64.h>

namespace nimbus {
namespace {

const unsigned char* bytes_of(std::string_view text) {
  return reinterpret_cast<const unsigned char*>(text.data());
}

}  // namespace

int base64_digit(char digit) {
  if (digit >= 'A' && digit <= 'Z') return digit - 'A';
  if (digit >= 'a' && digit <= 'z') return digit - 'a' + 26;
  if (digit >= '0' && digit <= '9') return digit - '0' + 52;
  return digit == '+' ? 62 : digit == '/' ? 63 : -1;
}

std::string to_base64(std::string_view bytes) {
  std::string text(bytes.size() / 3 * 4 + 5, '\0');
  size_t length = 0;
  mbedtls_base64_encode(reinterpret_cast<unsigned char*>(text.data()), text.size(), &length,
                        bytes_of(bytes), bytes.size());
  text.resize(length);
  return text;
}

std::string from_base64(std::string_view text) {
  std::string bytes(text.size(), '\0');
  size_t length = 0;
  const int error = mbedtls_base64_decode(reinterpret_cast<unsigned char*>(bytes.data()),
                                          bytes.size(), &length, bytes_of(text), text.size());
  bytes.resize(error ? 0 : length);
  return bytes;
}

}  // namespace nimbus
