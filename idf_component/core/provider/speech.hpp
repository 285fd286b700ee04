// Speech to text and text to speech, through Mistral or OpenAI. Audio stays on flash throughout.
#pragma once

#include <string>

#include "provider/provider.hpp"

namespace nimbus {

class Speech {
 public:
  struct Spoken {
    // Empty on success.
    std::string problem;
    StoredFile file = {};
    // Mistral has ignored the format that was asked for.
    bool is_wav = false;
  };

  Speech(Provider& provider, const Settings& settings, const Options& options)
      : provider_(provider), settings_(settings), options_(options) {}

  bool speaks_replies() const;
  // `pcm_rate` is 0 for Ogg, and otherwise that of 16-bit mono samples. Empty on any failure.
  Buffer transcribe(const StoredFile& audio, uint32_t pcm_rate = 0);
  Spoken synthesise(std::string_view text);

  // The owner's setting, or else what the agent has configured.
  std::string preference(std::string_view name) const;
  // The preferred one, or the other when only that has a key.
  std::string host_for(std::string_view preference_name) const;

 private:
  Provider& provider_;
  const Settings& settings_;
  const Options& options_;
};

}  // namespace nimbus
