#include "provider/audio_data.hpp"

#include <utility>

#include "util/base64.hpp"

namespace nimbus {
namespace {

constexpr std::string_view kKey = "\"audio_data\"";
// An answer that never comes to its audio must end all the same.
constexpr size_t kSkippedMax = 64 * 1024;

}  // namespace

void AudioData::seek(char byte) {
  if (phase_ == Phase::Colon && byte == '"') phase_ = Phase::Value;
  if (phase_ != Phase::Key) return;
  matched_ = byte == kKey[matched_] ? matched_ + 1 : byte == '"';
  if (matched_ == kKey.size()) phase_ = Phase::Colon;
}

bool AudioData::take(std::string_view json) {
  char decoded[192];
  size_t length = 0;
  for (const char byte : json) {
    const bool is_escaped = phase_ == Phase::Escape;
    if (is_escaped) phase_ = Phase::Value;
    const bool is_filler = is_escaped ? byte == 'n' || byte == 'r' : byte == '=';
    if (phase_ != Phase::Value || is_filler) {
      if (++skipped_ > kSkippedMax) return false;
      seek(byte);
    } else if (!is_escaped && (byte == '\\' || byte == '"')) {
      phase_ = byte == '"' ? Phase::After : Phase::Escape;
    } else {
      const int digit = base64_digit(byte);
      if (digit < 0 || (is_escaped && byte != '/')) return false;
      bits_ = bits_ << 6 | digit;
      if ((bit_count_ += 6) < 8) continue;
      decoded[length++] = static_cast<char>(bits_ >> (bit_count_ -= 8));
      if (length == sizeof decoded && !sink_({decoded, std::exchange(length, 0)})) return false;
    }
  }
  return sink_({decoded, length});
}

}  // namespace nimbus
