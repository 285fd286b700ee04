#include "store/notes.hpp"

#include <mutex>

#include "store/one_writer.hpp"

namespace nimbus {
namespace {

// A read takes several calls, between which a save must not replace the file.
port::Mutex& files_lock() {
  static port::Mutex& lock = *new port::Mutex;
  return lock;
}

}  // namespace

NoteFile::NoteFile(const char* folder, std::string_view name, const Options& options)
    : journal_(port::flash(), folder + std::string(name) + ".jsonl", options) {}

NoteFile NoteFile::running_memory(std::string_view space, const Options& options) {
  return {"/data/notes/", space, options};
}

NoteFile NoteFile::summary(std::string_view chat, const Options& options) {
  return {"/data/summaries/", chat, options};
}

Note NoteFile::load() const {
  std::lock_guard guard(files_lock());
  Note note;
  const bool is_whole = journal_.read([&](Json record, size_t, size_t) {
    note = {std::string(record["text"].text()), record["through"].integer().value_or(0)};
    return true;
  });
  note.is_whole = is_whole;
  return note;
}

bool NoteFile::save(const Note& note) {
  assert_only_writer();
  std::lock_guard guard(files_lock());
  return journal_.rewrite([&](size_t index, JsonWriter& out) {
    if (index > 0) return false;
    out.object().text("text", note.text);
    if (note.through) out.integer("through", note.through);
    out.end_object();
    return true;
  });
}

}  // namespace nimbus
