// A file of JSON lines under a version header: the one format of everything stored in files.
// A line that a power cut tore is skipped, and costs no other line.
#pragma once

#include <functional>
#include <string>
#include <string_view>

#include "port.hpp"
#include "store/options.hpp"
#include "util/json.hpp"

namespace nimbus {

class Journal {
 public:
  static constexpr int64_t kVersion = 1;
  // Return false to stop.
  using Visitor = std::function<bool(Json record, size_t offset, size_t length)>;
  // Writes record number `index` and returns true, or returns false after the last.
  using Source = std::function<bool(size_t index, JsonWriter& out)>;

  Journal(port::Volume& volume, std::string path, const Options& options);

  // Finishes an interrupted rewrite and creates the file. False when it cannot be written, or
  // comes from newer firmware, in which case it is left as it is.
  bool open();
  // Oldest first. False when reading failed part-way.
  bool read(const Visitor& visit) const;
  // Newest first, over the lines that lie wholly within [from, to). Returns the offset of the
  // oldest line that it looked at, which is 0 once the file is exhausted.
  std::optional<size_t> read_backwards(size_t from, size_t to, const Visitor& visit) const;
  JsonDocument read_at(size_t offset, size_t length) const {
    return JsonDocument(bytes_at(offset, length).view());
  }
  // Empty when they cannot be read.
  Buffer bytes_at(size_t offset, size_t length) const;

  // Returns the record's offset once it is durable.
  std::optional<size_t> append(const Buffer& record);
  // Replaces every record. With atomic saves, a power cut leaves the old ones or the new ones.
  bool rewrite(const Source& source);

  bool remove();

  size_t size() const { return volume_->size(path_).value_or(0); }
  const std::string& path() const { return path_; }

 private:
  bool restore_or_create();
  std::optional<size_t> find_end();
  bool is_from_newer_firmware() const;
  bool write_all(const std::string& path, const Source& source);
  std::string draft_path() const { return path_ + ".new"; }

  port::Volume* volume_;
  std::string path_;
  const Options* options_;
  // Where the next line goes, unless the file's end is in doubt.
  std::optional<size_t> clean_end_;
  // Once it has been opened, a file that cannot be found is unreadable rather than empty.
  bool must_exist_ = false;
};

// Whether little more is left than a rewrite needs.
bool is_nearly_full(port::Volume& volume);

// A `size` that fails may be an error. Only a listing that succeeds shows that a file is not there.
bool is_surely_missing(port::Volume& volume, std::string_view path);

// Creates the folders above `path`, which neither littlefs nor FAT does by itself.
void make_parent_folders(port::Volume& volume, const std::string& path, const Options& options);

}  // namespace nimbus
