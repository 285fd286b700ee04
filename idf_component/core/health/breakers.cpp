#include "health/breakers.hpp"

#include <algorithm>
#include <mutex>

#include "util/log.hpp"

namespace nimbus {

bool Breakers::allows(std::string_view component) const {
  return std::none_of(failing_.begin(), failing_.end(), [&](const Breaker& breaker) {
    return breaker.component == component && breaker.is_open && !breaker.next_try.passed();
  });
}

void Breakers::note(std::string_view component, std::string_view problem) {
  std::lock_guard guard(lock_);
  const auto is_its = [&](const Breaker& breaker) { return breaker.component == component; };
  auto breaker = std::find_if(failing_.begin(), failing_.end(), is_its);
  if (problem.empty()) {
    if (breaker == failing_.end()) return;
    if (breaker->is_open) log_info("cortex", "%s is on again", breaker->component.c_str());
    failing_.erase(breaker);
    if (failing_.empty()) failing_.shrink_to_fit();
    return;
  }
  if (!settings_.is_on("cortexOn")) return;
  signals_.emit("call_failed", component);
  if (breaker == failing_.end()) breaker = failing_.insert(breaker, {std::string(component), ""});
  breaker->failures = breaker->problem == problem ? breaker->failures + 1 : 1;
  breaker->problem = problem;
  if (!breaker->is_open && breaker->failures >= settings_.number("cortexBreaker")) {
    breaker->is_open = true;
    signals_.emit("breaker_opened", component);
    log_warning("cortex", "%s is %s", breaker->component.c_str(), kSwitchedOff);
  }
  breaker->next_try = Deadline(kPauseMs);
}

void Breakers::reset() {
  std::lock_guard guard(lock_);
  failing_.clear();
}

bool Breakers::is_any_open() const {
  std::lock_guard guard(lock_);
  return std::any_of(failing_.begin(), failing_.end(), [](auto& each) { return each.is_open; });
}

void Breakers::write_member(JsonWriter& out) const {
  std::lock_guard guard(lock_);
  out.key("breakers").array();
  for (const Breaker& breaker : failing_) {
    out.object().text("component", breaker.component).text("problem", breaker.problem);
    out.integer("failures", breaker.failures).boolean("open", breaker.is_open).end_object();
  }
  out.end_array();
}

}  // namespace nimbus
