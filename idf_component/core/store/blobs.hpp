// Content too large for a history row, in files on the card that are named by their SHA-1.
#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "net/http_client.hpp"
#include "store/options.hpp"
#include "util/buffer.hpp"

namespace nimbus {

struct BlobTotals {
  int64_t files = 0;
  int64_t bytes = 0;
};

std::string sha1_hex(std::string_view content);

// Returns the blob's name, or "".
std::string store_blob(port::Volume& card, std::string_view content, std::string_view extension,
                       const Options& options);
// The same in pieces, for a file of any size.
std::string copy_to_blob(port::Volume& card, const StoredFile& file, std::string_view extension,
                         const Options& options);
// Nothing for a name that is no blob's, so no path can lead elsewhere.
std::optional<Buffer> read_blob(port::Volume& card, std::string_view name);
BlobTotals count_blobs(port::Volume& card);

}  // namespace nimbus
