// Short texts that are replaced whole, each in a file on flash: a space's running memory, a
// chat's summary, and the bulletin.
#pragma once

#include <string>
#include <string_view>

#include "store/journal.hpp"

namespace nimbus {

struct Note {
  std::string text;
  // For a summary, the last history row that it covers.
  int64_t through = 0;
  // False when the file could not be read.
  bool is_whole = true;
};

class NoteFile {
 public:
  static NoteFile running_memory(std::string_view space, const Options& options);
  static NoteFile summary(std::string_view chat, const Options& options);
  static NoteFile bulletin(const Options& options) { return {"/data/", "bulletin", options}; }

  Note load() const;
  bool save(const Note& note);

 private:
  NoteFile(const char* folder, std::string_view name, const Options& options);

  Journal journal_;
};

}  // namespace nimbus
