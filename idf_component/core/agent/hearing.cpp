#include "agent/hearing.hpp"

#include "store/blobs.hpp"
#include "store/spool.hpp"

namespace nimbus {

Heard hear_spooled(World& world, const std::optional<StoredFile>& audio, uint32_t pcm_rate) {
  Heard heard;
  if (audio) heard.words = world.speech.transcribe(*audio, pcm_rate);
  if (world.card && !heard.words.empty()) {
    heard.blob = copy_to_blob(*world.card, *audio, pcm_rate ? "pcm" : "ogg", world.options);
  }
  port::flash().remove(Spool::kIncoming);
  return heard;
}

}  // namespace nimbus
