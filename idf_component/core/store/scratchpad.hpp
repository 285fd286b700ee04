// The agent's goals. They live in an NVS blob, because a full scratchpad outgrows an NVS string.
#pragma once

#include <array>
#include <string>
#include <string_view>
#include <vector>

#include "store/options.hpp"
#include "util/json.hpp"

namespace nimbus {

struct Scratchpad {
  static constexpr size_t kActiveMax = 240;
  static constexpr size_t kItemMax = 160;
  static constexpr size_t kTierItems = 8;
  static constexpr std::array<std::string_view, 3> kTierNames = {"short", "mid", "long"};

  static Scratchpad load(const Options& options);
  bool save(const Options& options) const;

  // Both enforce the caps and put the text on one line. add() is false for a blank item or a
  // full tier.
  void set_active(std::string_view text);
  bool add(size_t tier, std::string_view item);

  size_t item_count() const;
  // Writes the members `active`, `short`, `mid` and `long`.
  void write_members(JsonWriter& out) const;

  std::string active;
  std::array<std::vector<std::string>, 3> tiers;
};

}  // namespace nimbus
