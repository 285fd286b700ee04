// One session of the chat service: a journal of its exchanges, named by the SHA-1 of its id.
#pragma once

#include <functional>
#include <optional>
#include <string>
#include <string_view>

#include "store/journal.hpp"

namespace nimbus {

class Episodes {
 public:
  static std::string key_of(std::string_view session_id);

  Episodes(port::Volume* card, std::string_view key, const Options& options);

  bool exists() const { return journal_.size() > 0; }
  // Its number, which a new session takes from `take_number`. Nothing when it cannot be stored.
  std::optional<int64_t> open(const std::function<int64_t()>& take_number);
  // Returns the episode's place, as "<offset>:<length>", or "".
  std::string append(const Buffer& episode);
  JsonDocument read(std::string_view place) const;
  // Until `visit` returns false. False when reading failed.
  bool newest_first(const std::function<bool(Json)>& visit) const;

 private:
  bool has_room() const;

  port::Volume& volume_;
  Journal journal_;
};

}  // namespace nimbus
