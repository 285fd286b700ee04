// Files in a map. A folder exists wherever it is asked for.
#pragma once

#include <map>
#include <string>

#include "port.hpp"

namespace nimbus::fuzz {

class MemoryVolume : public port::Volume {
 public:
  explicit MemoryVolume(bool is_card) : is_card_(is_card) {}

  std::optional<size_t> size(const std::string& path) override;
  bool read(const std::string& path, size_t offset, char* out, size_t length) override;
  bool append(const std::string& path, std::string_view data) override;
  bool rename(const std::string& from, const std::string& to) override;
  bool remove(const std::string& path) override { return files_.erase(path) > 0; }
  bool make_folder(const std::string&) override { return true; }
  bool list(const std::string& path, const std::function<void(const char*)>& visit) override;
  uint64_t free_bytes() override { return 1024 * 1024; }

 private:
  bool is_card_;
  std::map<std::string, std::string> files_;
};

}  // namespace nimbus::fuzz
