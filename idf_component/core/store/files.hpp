// The owner's documents on the card, each named "project/name".
#pragma once

#include <functional>

#include "limits.hpp"
#include "store/shelf.hpp"

namespace nimbus {

struct FileName {
  static constexpr size_t kProjectMax = limits::project_name;
  static constexpr size_t kNameMax = limits::file_name;

  // Nothing for a name that could lead outside its project, or that FAT would change.
  static std::optional<FileName> of(std::string_view project, std::string_view name);
  static std::optional<FileName> of(std::string_view both);

  std::string text() const { return project + "/" + name; }

  std::string project, name;
};

// The nearest plain name, for a title that a model chose.
std::string plain_name_for(std::string_view title);

class Files {
 public:
  Files(port::Volume& card, const Options& options) : card_(card), options_(options) {}

  std::optional<StoredFile> find(const FileName& name) const;
  bool surely_lacks(const FileName& name) const {
    return shelf_of(name.project).surely_lacks(name.name);
  }
  // Returns what went wrong, or "".
  std::string_view save(const FileName& name, std::string_view content);
  bool remove(const FileName& name);
  // In order of name; with no project, all. False when some may be missing.
  bool for_each(std::string_view project, const std::function<void(const FileName&)>& visit) const;

 private:
  Shelf shelf_of(std::string_view project) const;

  port::Volume& card_;
  const Options& options_;
};

// A part of a file as valid text that ends between characters. It is as long as the bytes it
// covers.
Buffer read_text(const StoredFile& file, size_t offset, size_t bytes_max);

}  // namespace nimbus
