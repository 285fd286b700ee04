#include "web/embedding_routes.hpp"

#include "util/text.hpp"

namespace nimbus {
namespace {

constexpr int64_t kOpenAiDimensionsMax = 1536;

Response show_embedding(const World& world) {
  const Memory::Progress progress = world.memory.reembed_progress();
  const bool is_running = progress.done < progress.total;
  return json_response([&](JsonWriter& out) {
    EmbeddingConfig::load(world.settings).write_members(out);
    out.boolean("locked", progress.total > 0).integer("vectors", world.memory.facts.size());
    out.key("reembed").object().boolean("running", is_running);
    out.integer("done", progress.done).integer("total", progress.total);
    out.text("problem", is_running ? world.memory.reembed_problem() : "").end_object();
  });
}

// Another host starts from its own default. Only OpenAI is told a size.
EmbeddingConfig asked_for(const Settings& settings, const Request& request) {
  EmbeddingConfig config = EmbeddingConfig::load(settings);
  if (const std::string host(request.text("provider")); !is_one_of(host, {"", config.host})) {
    config = EmbeddingConfig::of_label(
        settings.default_of(host == "openai" ? "embedding" : "embeddingSpare"));
    if (config.host != host) config = {"", 0, host};
  }
  if (!is_one_of(request.text("model"), {"", config.model})) {
    config.model = request.text("model");
    if (config.host != "openai") config.dimensions = 0;
  }
  if (config.host == "openai" && !request.text("dims").empty()) {
    config.dimensions = request.integer("dims").value_or(0);
  }
  return config;
}

std::string objection_to(const EmbeddingConfig& config, const Settings& settings) {
  if (!is_one_of(config.host, {"openai", "mistral", "custom"})) {
    return "provider must be openai, mistral or custom";
  }
  if (config.model.empty()) return "model is required";
  if (const auto problem = settings.check("oaiModel", config.model); !problem.empty()) {
    return "model " + problem;
  }
  const bool fits =
      EmbeddingConfig::can_hold(config.dimensions) && config.dimensions <= kOpenAiDimensionsMax;
  return fits || config.host != "openai" ? "" : "dims must be from 16 to 1536";
}

Response change_embedding(World& world, const Request& request) {
  EmbeddingConfig config = asked_for(world.settings, request);
  if (const auto why = objection_to(config, world.settings); !why.empty())
    return Response::error(400, why);
  if (config.label() == EmbeddingConfig::load(world.settings).label()) return show_embedding(world);
  const bool has_vectors = world.memory.reembed_progress().total > 0;
  if (has_vectors && request.text("reset") != "1") {
    return Response::error(
        409, "this wipes every vector and embeds each fact again; confirm with reset=1");
  }
  // An empty store may be prepared before its key is entered.
  if (has_vectors || !config.dimensions || world.settings.is_set_up(config.host)) {
    world.breakers.reset();
    const ProviderAnswer trial =
        world.provider.embed(config, "test", Deadline(Provider::kEmbedTimeoutMs));
    if (!trial.ok())
      return Response::error(502, "the new configuration does not work: " + trial.problem);
    config.dimensions = trial.content.size();
  }
  return config.save(world.settings) ? show_embedding(world) : Response::error(507, "not stored");
}

}  // namespace

void add_embedding_routes(Router& router, World& world) {
  router.read("GET", "/api/mem/embedcfg", [&](const Request&) { return show_embedding(world); });
  router.write("POST", "/api/mem/embedcfg",
               [&](const Request& request) { return change_embedding(world, request); });
}

}  // namespace nimbus
