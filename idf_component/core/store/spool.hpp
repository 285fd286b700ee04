// Audio on its way in or out. It waits on flash, so that its length costs no RAM.
#pragma once

#include <optional>
#include <string_view>

#include "net/http_client.hpp"
#include "store/options.hpp"

namespace nimbus {

class Spool {
 public:
  static constexpr size_t kBytesMax = 2 * 1024 * 1024;
  static constexpr const char* kIncoming = "/data/incoming.audio";
  static constexpr const char* kOutgoing = "/data/outgoing.audio";

  // Replaces what is there.
  Spool(const char* path, const Options& options);

  // False once it is too long, or cannot be written.
  bool take(std::string_view bytes);
  // Nothing when it is empty or incomplete.
  std::optional<StoredFile> finish();

 private:
  bool flush();

  StoredFile file_;
  size_t room_;
  Buffer pending_;
};

}  // namespace nimbus
