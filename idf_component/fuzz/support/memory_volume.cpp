#include "support/memory_volume.hpp"

#include "util/text.hpp"

namespace nimbus::fuzz {

std::optional<size_t> MemoryVolume::size(const std::string& path) {
  const auto file = files_.find(path);
  return file == files_.end() ? std::nullopt : std::optional(file->second.size());
}

bool MemoryVolume::read(const std::string& path, size_t offset, char* out, size_t length) {
  const auto file = files_.find(path);
  if (file == files_.end() || offset > file->second.size()) return false;
  return file->second.copy(out, length, offset) == length;
}

bool MemoryVolume::append(const std::string& path, std::string_view data) {
  files_[path] += data;
  return true;
}

bool MemoryVolume::rename(const std::string& from, const std::string& to) {
  if (!files_.count(from) || (is_card_ && files_.count(to))) return false;
  files_[to] = std::move(files_.extract(from).mapped());
  return true;
}

bool MemoryVolume::list(const std::string& path, const std::function<void(const char*)>& visit) {
  const std::string folder = path + "/";
  for (const auto& [name, content] : files_) {
    if (starts_with(name, folder) && name.find('/', folder.size()) == name.npos) {
      visit(name.c_str() + folder.size());
    }
  }
  return true;
}

}  // namespace nimbus::fuzz
