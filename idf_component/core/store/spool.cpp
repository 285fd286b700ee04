#include "store/spool.hpp"

#include <algorithm>

#include "store/journal.hpp"

namespace nimbus {
namespace {

constexpr size_t kChunk = 16 * 1024;
// Audio leaves this much flash free for the history and the facts.
constexpr uint64_t kFlashReserve = 256 * 1024;

}  // namespace

Spool::Spool(const char* path, const Options& options) : file_{&port::flash(), path, 0} {
  file_.volume->remove(path);
  make_parent_folders(*file_.volume, path, options);
  const uint64_t available = file_.volume->free_bytes();
  room_ = std::min<uint64_t>(kBytesMax, available - std::min(available, kFlashReserve));
}

bool Spool::flush() {
  if (!pending_.ok() || !file_.volume->append(file_.path, pending_.view())) pending_.fail();
  file_.size += pending_.size();
  pending_.truncate(0);
  return pending_.ok();
}

bool Spool::take(std::string_view bytes) {
  if (file_.size + pending_.size() + bytes.size() > room_) pending_.fail();
  while (!bytes.empty() && pending_.ok()) {
    const std::string_view piece = bytes.substr(0, kChunk - pending_.size());
    bytes.remove_prefix(piece.size());
    if ((pending_ << piece).size() == kChunk) flush();
  }
  return pending_.ok();
}

std::optional<StoredFile> Spool::finish() {
  if (!flush() || file_.size == 0) return std::nullopt;
  return file_;
}

}  // namespace nimbus
