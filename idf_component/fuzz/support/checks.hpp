// What must hold beyond the sanitizers' own checks.
#pragma once

#include <cstdio>
#include <cstdlib>
#include <string_view>

#include "util/json.hpp"

namespace nimbus::fuzz {

// Whatever came in, the JSON that goes out is well formed.
inline void require_json(std::string_view text) {
  // An answer may wrap a value that was already at the input's limit.
  if (JsonDocument(text, 2 * JsonDocument::kDefaultDepth).root().exists()) return;
  std::fprintf(stderr, "malformed JSON went out: %.*s\n", int(text.size()), text.data());
  std::abort();
}

}  // namespace nimbus::fuzz
