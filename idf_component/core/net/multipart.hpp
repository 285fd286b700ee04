// A multipart/form-data request with one file, which is read from storage while it is sent.
#pragma once

#include <initializer_list>
#include <string_view>
#include <utility>

#include "net/http_client.hpp"

namespace nimbus {

struct Upload {
  // `filename` has no quote or line break.
  std::string_view field, filename;
  StoredFile file;
  // Goes before the file's bytes.
  std::string_view header = "";
};

using FormFields = std::initializer_list<std::pair<std::string_view, std::string_view>>;

HttpRequest multipart(std::string path, FormFields fields, const Upload& upload);

}  // namespace nimbus
