#include "agent/chat_service.hpp"

#include <algorithm>

#include "store/episodes.hpp"
#include "util/assets.hpp"
#include "util/log.hpp"
#include "util/text.hpp"

namespace nimbus {
namespace {

constexpr const char* kTag = "chat";
constexpr size_t kRecentMax = 10;
constexpr size_t kSimilarMax = 5;
constexpr double kSimilarFrom = 0.75;
// Texts are whole, the newest first, until this is spent. Each further one is cut short.
constexpr size_t kWholeBytes = 48 * 1024;
constexpr size_t kShortBytes = 1000;

struct Shown {
  int64_t id;
  Buffer lines;
};

Shown shown(Json episode, size_t& room) {
  Buffer lines;
  for (const auto& [speaker, key] :
       {std::pair("\nUser: ", "user_message"), {"\nAssistant: ", "ai_response"}}) {
    const std::string_view text = cap_utf8(episode[key].text(), std::max(room, kShortBytes));
    room -= std::min(room, text.size());
    append_one_line(lines << speaker, text);
  }
  return {episode["id"].integer().value_or(0), std::move(lines)};
}

std::vector<Shown> similar_to(const World& world, VectorView vector,
                              const std::vector<Shown>& recent, size_t& room) {
  const FactStore& index = world.memory.episodes;
  const FactStore::Filter comparable = world.memory.searchable(kEverySpace);
  const auto is_new = [&](const Fact& entry) {
    const auto is_it = [&](const Shown& episode) { return episode.id == entry.id; };
    return comparable(entry) && std::none_of(recent.begin(), recent.end(), is_it);
  };
  std::vector<Shown> similar;
  for (const FactStore::Hit& hit : index.search(is_new, vector, kSimilarMax)) {
    const auto entry = hit.similarity >= kSimilarFrom ? index.find(hit.id) : std::nullopt;
    if (!entry) continue;
    const auto episode = Episodes(world.card, entry->space(), world.options).read(entry->source());
    if (episode["id"].integer() == hit.id) similar.push_back(shown(episode.root(), room));
  }
  return similar;
}

Buffer compose(const World& world, const Episodes& session, const ProviderAnswer& vector) {
  std::vector<Shown> recent;
  size_t room = kWholeBytes;
  const bool is_whole = session.newest_first([&](Json episode) {
    recent.push_back(shown(episode, room));
    return recent.size() < kRecentMax;
  });
  std::reverse(recent.begin(), recent.end());
  Buffer prompt(prompt_text("chat"));
  if (!is_whole) prompt.fail();
  prompt << "\n\n" << prompt_text("directive") << "\n" << world.directive();
  if (const std::string bulletin = world.bulletin(); !bulletin.empty()) {
    prompt << "\n\n" << prompt_text("bulletin") << "\n" << bulletin;
  }
  const auto add = [&](std::string_view heading, const std::vector<Shown>& episodes) {
    if (!episodes.empty()) prompt << "\n\n" << prompt_text(heading);
    for (const Shown& episode : episodes) prompt << episode.lines;
  };
  if (vector.ok()) add("similar_episodes", similar_to(world, vector.content.view(), recent, room));
  add("recent_episodes", recent);
  return prompt;
}

Buffer record_of(int64_t id, int64_t session, std::string_view message,
                 const ProviderAnswer& answer, int64_t now) {
  Buffer record;
  JsonWriter out(record);
  out.object().integer("id", id).integer("session_id", session).text("user_message", message);
  out.text("ai_response", answer.content.view()).integer("token_count", answer.tokens());
  out.integer("created_at", now).key("metadata").null().end_object();
  return record;
}

}  // namespace

ChatAnswer chat(World& world, const ChatRequest& request) {
  if (!world.has_heap_for_work()) return {503, ProviderAnswer::failure("low on memory")};
  if (!world.provider.has_key()) return {503, ProviderAnswer::failure("no API key")};
  const std::string key = Episodes::key_of(request.session);
  Episodes session(world.card, key, world.options);
  const auto number = session.open([&] { return world.settings.take_number("nextSession"); });

  const EmbeddingConfig embedding = EmbeddingConfig::load(world.settings);
  const ProviderAnswer vector =
      world.provider.embed(embedding, request.message, Deadline(Provider::kEmbedTimeoutMs));
  if (!vector.ok()) log_warning(kTag, "search skipped: %s", vector.problem.c_str());
  const Buffer prompt = compose(world, session, vector), input(request.message);
  Question question{Question::Form::Text, prompt, input};
  question.host = world.provider.host_with(request.model);
  question.model = request.model;
  question.temperature = request.temperature;
  question.listening = request.listening;
  ProviderAnswer answer = world.provider.ask(question);
  if (!answer.ok()) {
    log_error(kTag, "no answer: %s", answer.problem.c_str());
    return {502, std::move(answer)};
  }

  const int64_t id = world.settings.take_number("nextEpisode", world.memory.episodes.next_id());
  const int64_t now = world.calendar.now().value_or(0);
  const std::string place =
      number ? session.append(record_of(id, *number, request.message, answer, now)) : "";
  if (place.empty()) {
    log_error(kTag, "the episode could not be stored");
  } else {
    // Without a vector it has no label, and the upkeep embeds it later.
    world.memory.index_episode({id,
                                key,
                                place,
                                vector.ok() ? embedding.label() : "",
                                request.message,
                                vector.content.view(),
                                {}});
  }
  world.signals.emit("chat_completed");
  return {200, std::move(answer), !place.empty()};
}

}  // namespace nimbus
