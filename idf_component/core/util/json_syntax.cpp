#include "util/json_syntax.hpp"

#include <cstring>
#include <string_view>

#include "util/text.hpp"

namespace nimbus {
namespace {

// cJSON copies a number into a 64-byte array.
constexpr size_t kNumberMax = 63;

class Scanner {
 public:
  Scanner(char* text, size_t length) : text_(text), length_(length) {}

  size_t position() const { return at_; }

  bool value(int depth_left) {
    skip_space();
    if (take('{')) return depth_left > 0 && members('}', depth_left - 1);
    if (take('[')) return depth_left > 0 && members(']', depth_left - 1);
    if (peek() == '"') return string();
    return word("true") || word("false") || word("null") || number();
  }

 private:
  char peek(size_t ahead = 0) const { return at_ + ahead < length_ ? text_[at_ + ahead] : '\0'; }
  bool digit_at(size_t ahead) const { return peek(ahead) >= '0' && peek(ahead) <= '9'; }

  bool take(char expected) {
    if (peek() != expected) return false;
    ++at_;
    return true;
  }

  void skip_space() {
    while (take(' ') || take('\n') || take('\r') || take('\t')) continue;
  }

  void skip_digits() {
    while (digit_at(0)) ++at_;
  }

  bool word(std::string_view expected) {
    if (!starts_with({text_ + at_, length_ - at_}, expected)) return false;
    at_ += expected.size();
    return true;
  }

  bool members(char closer, int depth_left) {
    skip_space();
    if (take(closer)) return true;
    do {
      if (closer == '}' && !key()) return false;
      if (!value(depth_left)) return false;
      skip_space();
    } while (take(','));
    return take(closer);
  }

  bool key() {
    skip_space();
    if (!string()) return false;
    skip_space();
    return take(':');
  }

  bool number() {
    const size_t start = at_;
    take('-');
    if (!digit_at(0)) return false;
    if (!take('0')) skip_digits();
    if (peek() == '.' && digit_at(1)) {
      ++at_;
      skip_digits();
    }
    const size_t sign = peek(1) == '+' || peek(1) == '-';
    if ((peek() == 'e' || peek() == 'E') && digit_at(1 + sign)) {
      at_ += 1 + sign;
      skip_digits();
    }
    return at_ - start <= kNumberMax;
  }

  bool string() {
    if (!take('"')) return false;
    while (!take('"')) {
      if (peek() == '\0') return false;
      if (peek() != '\\') {
        ++at_;
      } else if (!escape()) {
        return false;
      }
    }
    return true;
  }

  // The UTF-16 unit of a \uXXXX escape that starts `ahead` bytes on, or -1.
  int unit_at(size_t ahead) const {
    if (peek(ahead) != '\\' || peek(ahead + 1) != 'u') return -1;
    int unit = 0;
    for (size_t index = 2; index < 6; ++index) {
      const int digit = hex_digit(peek(ahead + index));
      if (digit < 0) return -1;
      unit = unit * 16 + digit;
    }
    return unit;
  }

  bool escape() {
    if (peek(1) != '\0' && std::strchr("\"\\/bfnrt", peek(1))) {
      at_ += 2;
      return true;
    }
    const int unit = unit_at(0);
    if (unit < 0) return false;
    if ((unit & 0xFC00) == 0xD800 && (unit_at(6) & 0xFC00) == 0xDC00) {
      at_ += 6;
    } else if ((unit & 0xF800) == 0xD800) {
      std::memcpy(text_ + at_ + 2, "fffd", 4);
    }
    at_ += 6;
    return true;
  }

  char* text_;
  size_t length_;
  size_t at_ = 0;
};

}  // namespace

size_t check_json_value(char* text, size_t length, int max_depth) {
  Scanner scanner(text, length);
  return scanner.value(max_depth) ? scanner.position() : 0;
}

}  // namespace nimbus
