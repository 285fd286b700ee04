#include "store/journal.hpp"

#include <algorithm>

#include "util/log.hpp"
#include "util/text.hpp"

namespace nimbus {
namespace {

constexpr const char* kTag = "journal";
constexpr std::string_view kHeader = "{\"version\":1}\n";
constexpr size_t kHeaderMax = 64;
constexpr uint64_t kReserve = 96 * 1024;
constexpr size_t kChunk = 16 * 1024;

enum class Step { Continue, Stop, Fail };

Step visit_line(std::string_view line, size_t offset, const Journal::Visitor& visit) {
  const JsonDocument record(line);
  if (record.out_of_memory()) return Step::Fail;
  if (!record.root().is_object() || record["version"].exists()) return Step::Continue;
  return visit(record.root(), offset, line.size()) ? Step::Continue : Step::Stop;
}

}  // namespace

// A call that fails also gives 0, and old history is dropped on this answer.
bool is_nearly_full(port::Volume& volume) {
  const uint64_t free = volume.free_bytes();
  return (free ? free : volume.free_bytes()) < kReserve;
}

bool is_surely_missing(port::Volume& volume, std::string_view path) {
  while (path.size() > 1) {
    const std::string_view name = path.substr(path.rfind('/') + 1);
    path = path.substr(0, path.rfind('/'));
    bool is_listed = false;
    const auto look = [&](const char* each) { is_listed |= name == each; };
    if (volume.list(path.empty() ? "/" : std::string(path), look)) return !is_listed;
  }
  return false;
}

void make_parent_folders(port::Volume& volume, const std::string& path, const Options& options) {
  if (!options.make_parent_dirs) return;
  for (size_t slash = path.find('/', 1); slash != path.npos; slash = path.find('/', slash + 1)) {
    volume.make_folder(path.substr(0, slash));
  }
}

Journal::Journal(port::Volume& volume, std::string path, const Options& options)
    : volume_(&volume), path_(std::move(path)), options_(&options) {}

bool Journal::is_from_newer_firmware() const {
  char head[kHeaderMax];
  std::string_view text(head, std::min(size(), sizeof head));
  if (!volume_->read(path_, 0, head, text.size())) return false;
  constexpr std::string_view kPrefix = "{\"version\":";
  if (!starts_with(text, kPrefix)) return false;
  text.remove_prefix(kPrefix.size());
  return parse_integer(text.substr(0, text.find_first_of(",}"))).value_or(0) > kVersion;
}

// A card that is out for a moment makes a file look missing. Only a listing that succeeds shows
// that it is, and that no draft holds its records.
bool Journal::restore_or_create() {
  make_parent_folders(*volume_, path_, *options_);
  const std::string folder = path_.substr(0, path_.rfind('/'));
  bool has_file = false, has_draft = false;
  const bool is_listed = volume_->list(folder, [&](const char* name) {
    const std::string path = folder + "/" + name;
    has_file |= path == path_;
    has_draft |= path == draft_path();
  });
  if (!is_listed || has_file) return is_listed;
  return has_draft ? volume_->rename(draft_path(), path_) : volume_->append(path_, kHeader);
}

bool Journal::open() {
  if (volume_->size(path_)) {
    // The old file goes only after its replacement is complete, so this draft is not.
    if (volume_->size(draft_path()) && !volume_->remove(draft_path())) return false;
  } else if (!restore_or_create()) {
    log_error(kTag, "cannot create %s", path_.c_str());
    return false;
  }
  must_exist_ = true;
  if (!is_from_newer_firmware()) return true;
  log_error(kTag, "%s comes from newer firmware and is left alone", path_.c_str());
  return false;
}

bool Journal::read(const Visitor& visit) const {
  const std::optional<size_t> found = volume_->size(path_);
  if (!found) return !must_exist_ && is_surely_missing(*volume_, path_);
  const size_t end = *found;
  Buffer pending;
  for (size_t loaded = 0; loaded < end;) {
    const size_t length = std::min(kChunk, end - loaded);
    char* chunk = pending.extend(length);
    if (!chunk || !volume_->read(path_, loaded, chunk, length)) return false;
    loaded += length;
    std::string_view rest = pending.view();
    while (!rest.empty() && (loaded == end || rest.find('\n') != rest.npos)) {
      const size_t offset = loaded - rest.size();
      const Step step = visit_line(take_until(rest, '\n'), offset, visit);
      if (step != Step::Continue) return step == Step::Stop;
    }
    pending.drop_front(pending.size() - rest.size());
  }
  return true;
}

std::optional<size_t> Journal::read_backwards(size_t from, size_t to, const Visitor& visit) const {
  Buffer window;
  char* bytes = window.extend(to - from);
  if (!bytes || !volume_->read(path_, from, bytes, to - from)) return std::nullopt;
  std::string_view rest = window.view();
  size_t reached = to;
  while (!rest.empty()) {
    if (rest.back() == '\n') rest.remove_suffix(1);
    const size_t start = rest.rfind('\n') + 1;
    if (start == 0 && from > 0) break;
    reached = from + start;
    const Step step = visit_line(rest.substr(start), reached, visit);
    if (step == Step::Fail) return std::nullopt;
    if (step == Step::Stop) break;
    rest = rest.substr(0, start);
  }
  return reached;
}

Buffer Journal::bytes_at(size_t offset, size_t length) const {
  Buffer lines;
  char* bytes = lines.extend(length);
  return bytes && volume_->read(path_, offset, bytes, length) ? std::move(lines) : Buffer();
}

std::optional<size_t> Journal::find_end() {
  if (const auto end = volume_->size(path_)) return end;
  return restore_or_create() ? volume_->size(path_) : std::nullopt;
}

std::optional<size_t> Journal::append(const Buffer& record) {
  Buffer line;
  const std::optional<size_t> end = clean_end_ ? clean_end_ : find_end();
  if (end.value_or(0) == 0) {
    line << kHeader;
  } else if (char last = 0;
             !clean_end_ && !(volume_->read(path_, *end - 1, &last, 1) && last == '\n')) {
    line << "\n";
  }
  const size_t lead = line.size();
  line << record << "\n";
  clean_end_.reset();
  if (!end || !line.ok() || !volume_->append(path_, line.view())) {
    log_error(kTag, "cannot write %s", path_.c_str());
    return std::nullopt;
  }
  clean_end_ = *end + line.size();
  return *end + lead;
}

bool Journal::remove() {
  clean_end_.reset();
  must_exist_ = false;
  return volume_->remove(path_);
}

bool Journal::write_all(const std::string& path, const Source& source) {
  volume_->remove(path);
  Buffer chunk(kHeader);
  for (size_t index = 0, written = 0;; ++index) {
    JsonWriter out(chunk);
    const bool more = source(index, out);
    if (more) chunk << "\n";
    if (more && chunk.size() < kChunk) continue;
    if (!chunk.ok() || !volume_->append(path, chunk.view())) return false;
    written += chunk.size();
    // A longer file still holds what should have been removed above.
    if (!more) return volume_->size(path) == written;
    chunk.truncate(0);
  }
}

bool Journal::rewrite(const Source& source) {
  clean_end_.reset();
  // After a rewrite that failed half-way, the draft is the only copy.
  if (!open()) return false;
  bool saved = false;
  if (!options_->atomic_saves) {
    saved = write_all(path_, source);
  } else if (write_all(draft_path(), source)) {
    // FAT does not rename over a file. restore_or_create() closes the gap between these two steps.
    saved = volume_->rename(draft_path(), path_) ||
            (volume_->size(draft_path()) && volume_->remove(path_) &&
             volume_->rename(draft_path(), path_));
  } else {
    volume_->remove(draft_path());
  }
  if (!saved) log_error(kTag, "cannot write %s", path_.c_str());
  return saved;
}

}  // namespace nimbus
