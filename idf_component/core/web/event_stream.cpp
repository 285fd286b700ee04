#include "web/event_stream.hpp"

#include <mutex>

namespace nimbus {

void EventStream::send(const std::function<void(JsonWriter&)>& write) {
  std::lock_guard guard(lock_);
  JsonWriter out(unsent_ << "data: ");
  write(out.object());
  out.end_object();
  unsent_ << "\n\n";
  has_begun_ = true;
  server_.notify();
}

Buffer EventStream::take() {
  std::lock_guard guard(lock_);
  return std::move(unsent_);
}

}  // namespace nimbus
