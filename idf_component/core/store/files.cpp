#include "store/files.hpp"

#include <algorithm>

#include "util/text.hpp"

namespace nimbus {
namespace {

constexpr const char* kFolder = "/mem/files";
constexpr size_t kFilesMax = 256;

}  // namespace

std::optional<FileName> FileName::of(std::string_view project, std::string_view name) {
  FileName lower{lowercase(project.substr(0, kProjectMax + 1)),
                 lowercase(name.substr(0, kNameMax + 1))};
  if (!is_plain_name(lower.project, kProjectMax) || !is_plain_name(lower.name, kNameMax)) {
    return std::nullopt;
  }
  return lower;
}

std::optional<FileName> FileName::of(std::string_view both) {
  const std::string_view project = take_until(both, '/');
  return of(project, both);
}

std::string plain_name_for(std::string_view title) {
  std::string name = lowercase(title);
  const auto is_odd = [](const char& letter) { return !is_plain_name({&letter, 1}, 1); };
  std::replace_if(name.begin(), name.end(), is_odd, '-');
  return name;
}

Buffer read_text(const StoredFile& file, size_t offset, size_t bytes_max) {
  // The three more complete a character that the limit would split.
  Buffer text = read_part(file, offset, bytes_max + 3);
  if (!text.ok() || text.empty()) return text;
  repair_utf8(text.data(), text.size());
  std::replace(text.data(), text.data() + text.size(), '\0', '?');
  text.truncate(cap_utf8(text.view(), bytes_max).size());
  return text;
}

Shelf Files::shelf_of(std::string_view project) const {
  return {card_, kFolder + ("/" + std::string(project))};
}

std::optional<StoredFile> Files::find(const FileName& name) const {
  return shelf_of(name.project).find(name.name);
}

std::string_view Files::save(const FileName& name, std::string_view content) {
  size_t count = 0;
  if (!find(name)) for_each("", [&](const FileName&) { ++count; });
  if (count >= kFilesMax) return "the store holds its 256 files; delete one";
  return shelf_of(name.project).put(name.name, content, options_) ? "" : "it could not be stored";
}

bool Files::remove(const FileName& name) { return shelf_of(name.project).remove(name.name); }

bool Files::for_each(std::string_view wanted,
                     const std::function<void(const FileName&)>& visit) const {
  const Shelf::Names projects = Shelf(card_, kFolder).names();
  bool is_whole = projects.bytes.ok();
  for (const std::string_view project : projects.sorted) {
    if (!wanted.empty() && project != lowercase(wanted)) continue;
    const Shelf::Names names = shelf_of(project).names();
    is_whole &= names.bytes.ok();
    for (const std::string_view name : names.sorted) {
      if (const auto both = FileName::of(project, name)) visit(*both);
    }
  }
  return is_whole;
}

}  // namespace nimbus
