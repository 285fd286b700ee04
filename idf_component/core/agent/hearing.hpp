// Turns the recording in the incoming spool into words, and keeps it on the card.
#pragma once

#include <optional>
#include <string>

#include "agent/world.hpp"

namespace nimbus {

struct Heard {
  // Empty on any failure.
  Buffer words;
  // The recording's name among the blobs, or "".
  std::string blob;
};

// `pcm_rate` is as for Speech::transcribe. The spool is empty afterwards.
Heard hear_spooled(World& world, const std::optional<StoredFile>& audio, uint32_t pcm_rate = 0);

}  // namespace nimbus
