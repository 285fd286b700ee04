#include "store/running_memory.hpp"

#include "store/journal.hpp"

namespace nimbus {
namespace {

Journal journal_of(std::string_view space, const Options& options) {
  return {port::flash(), "/data/notes/" + std::string(space) + ".jsonl", options};
}

}  // namespace

std::string load_running_memory(std::string_view space, const Options& options) {
  std::string text;
  journal_of(space, options).read([&](Json record, size_t, size_t) {
    text = record["text"].text();
    return true;
  });
  return text;
}

bool save_running_memory(std::string_view space, std::string_view text, const Options& options) {
  Journal journal = journal_of(space, options);
  return journal.open() && journal.rewrite([&](size_t index, JsonWriter& out) {
    if (index == 0) out.object().text("text", text).end_object();
    return index == 0;
  });
}

}  // namespace nimbus
