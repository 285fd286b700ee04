#include "provider/speech.hpp"

#include "net/multipart.hpp"
#include "provider/audio_data.hpp"
#include "store/shelf.hpp"
#include "store/spool.hpp"
#include "util/log.hpp"
#include "util/text.hpp"

namespace nimbus {
namespace {

// OpenAI takes 4096 characters.
constexpr size_t kSpokenMax = 4000;
constexpr size_t kTranscriptMax = 16 * 1024;

std::string wav_header(uint32_t bytes, uint32_t rate) {
  const auto word = [](uint32_t value) {
    return std::string{char(value), char(value >> 8), char(value >> 16), char(value >> 24)};
  };
  // Two 16-bit fields to a word: PCM in one channel; two bytes a frame, of 16 bits.
  return "RIFF" + word(36 + bytes) + "WAVEfmt " + word(16) + word(1 | 1 << 16) + word(rate) +
         word(2 * rate) + word(2 | 16 << 16) + "data" + word(bytes);
}

}  // namespace

std::string Speech::preference(std::string_view name) const {
  if (std::string chosen = settings_.get(name); !chosen.empty()) return chosen;
  const auto config = JsonDocument::required(settings_.get("deviceConfig"));
  return config[name].boolean() == true ? "1" : std::string(config[name].text());
}

bool Speech::speaks_replies() const { return preference("ttsOn") == "1"; }

std::string Speech::host_for(std::string_view preference_name) const {
  for (const std::string& host : {preference(preference_name), {"mistral"}, {"openai"}}) {
    if (is_one_of(host, {"mistral", "openai"}) && settings_.is_set_up(host)) return host;
  }
  return "";
}

Buffer Speech::transcribe(const StoredFile& audio, uint32_t pcm_rate) {
  const std::string host = host_for("sttProv");
  ProviderAnswer answer = ProviderAnswer::failure("no API key");
  if (!host.empty()) {
    const std::string header = pcm_rate ? wav_header(audio.size, pcm_rate) : "";
    const HttpRequest request =
        multipart("/v1/audio/transcriptions", {{"model", settings_.of_host(host, "SttModel")}},
                  {"file", pcm_rate ? "voice.wav" : "voice.ogg", audio, header});
    answer = read_answer(provider_.fetch_patiently(host, request, provider_.deadline()),
                         [](Json response) {
                           ProviderAnswer heard;
                           heard.take_text(cap_utf8(trim(response["text"].text()), kTranscriptMax));
                           return heard;
                         });
  }
  if (!answer.ok()) log_warning("speech", "no transcript: %s", answer.problem.c_str());
  return std::move(answer.content);
}

Speech::Spoken Speech::synthesise(std::string_view text) {
  const std::string host = host_for("ttsProv"), voice = preference("ttsVoice");
  if (host.empty()) return {"no API key"};
  const bool is_mistral = host == "mistral";
  HttpRequest request = HttpRequest::json("/v1/audio/speech", [&](JsonWriter& out) {
    out.text("model", settings_.of_host(host, "TtsModel"))
        .text("input", cap_utf8(text, kSpokenMax));
    out.text(is_mistral ? "voice_id" : "voice",
             voice.empty() ? settings_.of_host(host, "Voice") : voice);
    out.text("response_format", "mp3");
  });
  Spool spool(Spool::kOutgoing, options_);
  AudioData decoder([&](std::string_view audio) { return spool.take(audio); });
  request.sink = [&](std::string_view bytes) {
    return is_mistral ? decoder.take(bytes) : spool.take(bytes);
  };
  const HttpResult result = provider_.fetch(host, request, provider_.deadline());
  if (!result.succeeded()) return {result.describe()};
  const auto file = spool.finish();
  if (!file || (is_mistral && !decoder.is_complete())) return {"no audio in the answer"};
  return {"", *file, read_part(*file, 0, 4).view() == "RIFF"};
}

}  // namespace nimbus
