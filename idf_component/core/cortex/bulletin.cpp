#include "cortex/bulletin.hpp"

#include <algorithm>

#include "store/notes.hpp"
#include "util/assets.hpp"
#include "util/log.hpp"
#include "util/text.hpp"

namespace nimbus {
namespace {

constexpr size_t kFactsPerSection = 10;
constexpr size_t kLineMax = 300;
constexpr size_t kBytesPerWord = 10;

struct Section {
  // Of any type, when empty.
  std::string_view heading, type;
  bool is_by_importance;
};

constexpr Section kSections[] = {
    {"Identity", "identity", true},      {"Recent", "", false},
    {"Decisions", "decision", false},    {"Important", "", true},
    {"Preferences", "preference", true}, {"Goals", "goal", false},
    {"Events", "event", false},          {"Observations", "observation", false}};

void append_section(Buffer& out, const FactStore& facts, const Section& section) {
  // The newer of two equals first.
  std::vector<std::pair<double, int64_t>> best;
  best.reserve(kFactsPerSection + 1);
  facts.for_each([&](const Fact& fact) {
    if (fact.space() != kOwnerSpace) return;
    if (!section.type.empty() && fact.state.type_name() != section.type) return;
    const std::pair<double, int64_t> rank{
        section.is_by_importance ? fact.state.importance : fact.state.created, fact.id};
    best.insert(std::upper_bound(best.begin(), best.end(), rank, std::greater()), rank);
    if (best.size() > kFactsPerSection) best.pop_back();
  });
  if (!best.empty()) out << "\n## " << section.heading;
  for (const auto& [rank, id] : best) {
    const std::optional<Fact> fact = facts.find(id);
    if (!fact) return out.fail();
    append_one_line(out << "\n- ", cap_utf8(fact->content(), kLineMax));
  }
}

bool keep(World& world, std::string_view text) {
  NoteFile file = NoteFile::bulletin(world.options);
  const Note old = file.load();
  return (old.is_whole && old.text == text) || file.save({std::string(text)});
}

}  // namespace

const char* make_bulletin(World& world, int64_t words) {
  const FactStore& facts = world.memory.facts;
  if (facts.count([](const Fact& fact) { return fact.space() == kOwnerSpace; }) == 0) {
    keep(world, "");
    return "empty";
  }
  Buffer instructions(prompt_text("write_bulletin")), input("[BULLETIN]");
  instructions << " " << words << ".";
  for (const Section& section : kSections) append_section(input, facts, section);
  const ProviderAnswer answer = world.provider.ask({Question::Form::Text, instructions, input});
  const std::string_view text = cap_utf8(trim(answer.content.view()), words * kBytesPerWord);
  std::string problem = answer.problem;
  if (answer.ok()) problem = text.empty() ? "empty answer" : keep(world, text) ? "" : "not stored";
  world.breakers.note("bulletin", problem);
  if (problem.empty()) return "ok";
  log_warning("cortex", "no bulletin: %s", problem.c_str());
  return "provider_failed";
}

}  // namespace nimbus
