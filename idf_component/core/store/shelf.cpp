#include "store/shelf.hpp"

#include <algorithm>

#include "store/journal.hpp"
#include "store/one_writer.hpp"
#include "util/text.hpp"

namespace nimbus {

bool is_plain_name(std::string_view name, size_t bytes_max) {
  constexpr std::string_view kAllowed = "abcdefghijklmnopqrstuvwxyz0123456789-_.";
  return !name.empty() && name.size() <= bytes_max && name.front() != '.' && name.back() != '.' &&
         name.find_first_not_of(kAllowed) == name.npos;
}

Buffer read_part(const StoredFile& file, size_t offset, size_t length) {
  Buffer part;
  length = std::min(length, file.size - std::min(file.size, offset));
  char* bytes = length ? part.extend(length) : nullptr;
  if (bytes && !file.volume->read(file.path, offset, bytes, length)) part.fail();
  return part;
}

std::optional<StoredFile> Shelf::find(std::string_view name) const {
  for (const std::string& path : {replacement_of(name), path_of(name)}) {
    if (const auto size = card_.size(path)) return StoredFile{&card_, path, *size};
  }
  return std::nullopt;
}

bool Shelf::surely_lacks(std::string_view name) const {
  return is_surely_missing(card_, replacement_of(name)) && is_surely_missing(card_, path_of(name));
}

Shelf::Names Shelf::names() const {
  Names names;
  card_.list(folder_, [&](std::string_view name) {
    if (starts_with(name, "+")) name.remove_prefix(1);
    if (is_plain_name(name, SIZE_MAX)) names.bytes << name << "\n";
  });
  auto& sorted = names.sorted;
  for (std::string_view rest = names.bytes.view(); !rest.empty();) {
    sorted.push_back(take_until(rest, '\n'));
  }
  std::sort(sorted.begin(), sorted.end());
  sorted.erase(std::unique(sorted.begin(), sorted.end()), sorted.end());
  return names;
}

bool Shelf::settle(std::string_view name) {
  assert_only_writer();
  if (!card_.size(replacement_of(name))) return is_surely_missing(card_, replacement_of(name));
  card_.remove(path_of(name));
  return card_.rename(replacement_of(name), path_of(name));
}

bool Shelf::put(std::string_view name, std::string_view content, const Options& options) {
  const std::string draft = replacement_of("");
  make_parent_folders(card_, draft, options);
  card_.remove(draft);
  if (!settle(name) || !card_.append(draft, content) ||
      !card_.rename(draft, replacement_of(name))) {
    card_.remove(draft);
    return false;
  }
  settle(name);
  return true;
}

bool Shelf::remove(std::string_view name) { return settle(name) && card_.remove(path_of(name)); }

}  // namespace nimbus
