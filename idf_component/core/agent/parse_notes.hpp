// What the turn parser dropped or cut, in words, for `check-turn` and /api/lastturn.
#pragma once

#include <string>
#include <string_view>

#include "util/buffer.hpp"

namespace nimbus {

class ParseNotes {
 public:
  // "mem_write[2]"
  static std::string item(std::string_view field, size_t index);

  void add(std::string_view where, std::string_view what);
  // `text` within `bytes`, with a note when that cuts it.
  std::string_view cap(std::string_view text, size_t bytes, std::string_view where);
  // One note to a line.
  std::string_view lines() const { return lines_.view(); }

 private:
  Buffer lines_;
  size_t count_ = 0;
};

}  // namespace nimbus
