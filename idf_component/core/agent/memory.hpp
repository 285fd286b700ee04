// Long-term memory: facts are embedded when written and found again by meaning.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "provider/provider.hpp"
#include "store/fact_store.hpp"
#include "store/memory_config.hpp"
#include "util/calendar.hpp"

namespace nimbus {

// Serial, the web, MCP and the owner's Telegram chat share this space. Every other chat has its
// own, and nothing crosses between them.
constexpr std::string_view kOwnerSpace = "owner";
// For searches by the dashboard, which sees every space.
constexpr std::string_view kEverySpace = "";

std::string space_of_chat(std::string_view chat, const Settings& settings);

class Memory {
 public:
  static constexpr double kDuplicateDistance = 0.05;

  struct Draft {
    std::string_view space, source, content;
    FactState state;
    // The fact that this one corrects.
    std::optional<int64_t> replaces = std::nullopt;
    std::string_view metadata = "";
  };
  struct Written {
    // Empty on success.
    std::string problem;
    int64_t id = 0;
    bool was_known = false;
  };
  // How many facts have a current vector, and how many there are.
  struct Progress {
    size_t done, total;
  };
  struct Found {
    std::string problem;
    std::vector<FactStore::Hit> hits;
  };

  Memory(port::Volume* card, const Options& options, Settings& settings, const Calendar& calendar,
         Provider& provider);

  void load();
  Written write(const Draft& draft, Deadline deadline);
  // Makes no request when the store has nothing to compare with.
  Found search(const FactStore& store, std::string_view space, std::string_view query, size_t limit,
               Deadline deadline);
  bool set_permanent(int64_t id, bool permanent);
  // Brings a fact back from the archive with a fresh lifetime. Returns what went wrong, or "".
  std::string restore(int64_t id);
  // Of each pair of near-twins, keeps the more important. Returns how many went.
  std::optional<size_t> remove_duplicates();

  // The oldest entry makes room for it.
  void index_episode(Fact entry);

  // Whether a fact's vector can be compared with one made now, and is of that space.
  FactStore::Filter searchable(std::string_view space) const;
  size_t capacity() const;
  Progress reembed_progress() const;
  // Why the last attempt at it failed, or "".
  std::string reembed_problem() const;
  void set_reembed_problem(std::string_view problem);

  FactStore facts;
  // The chat service's index. An entry's space is its session's key, and its source its place
  // there.
  FactStore episodes;
  // Tells the upkeep to look again.
  bool may_have_stale_vectors = false;
  // Expired facts, with their vectors. Only a device with a card has it.
  std::optional<FactStore> archive;

 private:
  Written reinforce(int64_t id, const Draft& draft);
  // Returns what went wrong, or "".
  std::string admit(Fact fact);
  std::optional<int64_t> weakest_for(std::string_view space) const;
  int64_t take_id();

  Settings& settings_;
  const Calendar& calendar_;
  Provider& provider_;
  mutable port::Mutex problem_lock_;
  std::string reembed_problem_;
};

// "- [50%] content" for each hit, where the figure is the importance.
std::vector<Buffer> bullets(const FactStore& store, const std::vector<FactStore::Hit>& hits,
                            bool with_ids = false);

}  // namespace nimbus
