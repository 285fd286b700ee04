// A folder on the card whose files are replaced whole. FAT cannot rename over a file, so a complete
// replacement first takes the name "+name", and counts as the file from then on.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "net/http_client.hpp"
#include "store/options.hpp"

namespace nimbus {

// Lower case only, because FAT would take two spellings for one file.
bool is_plain_name(std::string_view name, size_t bytes_max);

class Shelf {
 public:
  // In one PSRAM block, because hundreds of small strings would drain the internal heap.
  struct Names {
    Buffer bytes;
    std::vector<std::string_view> sorted;
  };

  Shelf(port::Volume& card, std::string folder) : card_(card), folder_(std::move(folder)) {}

  std::optional<StoredFile> find(std::string_view name) const;
  // `find` also finds nothing when the card fails.
  bool surely_lacks(std::string_view name) const;
  // `bytes` is not ok() when memory ran out.
  Names names() const;
  bool put(std::string_view name, std::string_view content, const Options& options);
  bool remove(std::string_view name);

 private:
  std::string path_of(std::string_view name) const { return folder_ + "/" + std::string(name); }
  std::string replacement_of(std::string_view name) const {
    return folder_ + "/+" + std::string(name);
  }
  bool settle(std::string_view name);

  port::Volume& card_;
  const std::string folder_;
};

// At most `length` bytes. Not ok() when they cannot be read.
Buffer read_part(const StoredFile& file, size_t offset, size_t length);

}  // namespace nimbus
