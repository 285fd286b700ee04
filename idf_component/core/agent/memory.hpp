// Long-term memory: facts are embedded when written and found again by meaning.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "agent/openai.hpp"
#include "store/fact_store.hpp"
#include "store/memory_config.hpp"
#include "util/calendar.hpp"

namespace nimbus {

// Serial, the web, MCP and the owner's Telegram chat share this space. Every other chat has its
// own, and nothing crosses between them.
constexpr std::string_view kOwnerSpace = "owner";

class Memory {
 public:
  struct Written {
    // Empty on success.
    std::string problem;
    int64_t id = 0;
    bool was_known = false;
  };
  struct Found {
    std::string problem;
    std::vector<FactStore::Hit> hits;
  };

  Memory(port::Volume* card, const Options& options, const Settings& settings,
         const Calendar& calendar, OpenAi& provider);

  Written write(std::string_view space, std::string_view source, std::string_view content,
                FactState state);
  // Makes no request when the space is empty.
  Found search(std::string_view space, std::string_view query, size_t limit);
  // "- [50%] content" for each hit, where the figure is the importance.
  std::vector<Buffer> bullets(const std::vector<FactStore::Hit>& hits) const;

  size_t capacity() const;

  FactStore facts;

 private:
  Written reinforce(int64_t id, const FactState& repeated);
  std::optional<int64_t> weakest_for(std::string_view space) const;

  const bool on_card_;
  const Settings& settings_;
  const Calendar& calendar_;
  OpenAi& provider_;
};

}  // namespace nimbus
