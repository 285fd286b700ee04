// Decodes {"audio_data": "<base64>"} as it arrives, in pieces of any size.
#pragma once

#include <cstdint>
#include <string_view>

#include "net/http_reader.hpp"

namespace nimbus {

class AudioData {
 public:
  explicit AudioData(BodySink sink) : sink_(std::move(sink)) {}

  // False for anything but base64 in the value, or when the sink refuses.
  bool take(std::string_view json);
  bool is_complete() const { return phase_ == Phase::After; }

 private:
  enum class Phase { Key, Colon, Value, Escape, After };

  void seek(char byte);

  BodySink sink_;
  Phase phase_ = Phase::Key;
  size_t matched_ = 0;
  size_t skipped_ = 0;
  uint32_t bits_ = 0;
  int bit_count_ = 0;
};

}  // namespace nimbus
