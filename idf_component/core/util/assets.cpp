#include "util/assets.hpp"

#include <cstdlib>

#include "util/log.hpp"
#include "util/text.hpp"

namespace nimbus {
namespace {

std::string_view passage(const char* file, std::string_view name) {
  std::string_view rest = asset(file);
  while (!rest.empty()) {
    const std::string_view line = trim(take_until(rest, '\n'));
    if (starts_with(line, "=== ") && line.substr(4) == name) {
      return trim(rest.substr(0, rest.find("\n=== ")));
    }
  }
  log_error("assets", "%s has no passage named %.*s", file, int(name.size()), name.data());
  std::abort();
}

}  // namespace

std::string_view prompt_text(std::string_view name) { return passage("prompt.txt", name); }

std::string_view notice(std::string_view name) { return passage("notices.txt", name); }

}  // namespace nimbus
