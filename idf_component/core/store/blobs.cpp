#include "store/blobs.hpp"

#include <mbedtls/md.h>

#include <algorithm>
#include <cstdlib>

#include "store/journal.hpp"
#include "util/text.hpp"

namespace nimbus {
namespace {

constexpr const char* kFolder = "/mem/blobs";
constexpr size_t kDigestBytes = 20;

std::string path_of(std::string_view name) { return kFolder + ("/" + std::string(name)); }

bool is_blob_name(std::string_view name) {
  const std::string_view digest = take_until(name, '.');
  const auto is_letter = [](char letter) { return letter >= 'a' && letter <= 'z'; };
  const auto is_hex = [](char digit) { return hex_digit(digit) >= 0; };
  return digest.size() == 2 * kDigestBytes && std::all_of(digest.begin(), digest.end(), is_hex) &&
         std::all_of(name.begin(), name.end(), is_letter);
}

}  // namespace

std::string sha1_hex(std::string_view content) {
  uint8_t digest[kDigestBytes];
  const auto* bytes = reinterpret_cast<const uint8_t*>(content.data());
  // It allocates nothing, so only a build without SHA-1 could fail here.
  if (mbedtls_md(mbedtls_md_info_from_type(MBEDTLS_MD_SHA1), bytes, content.size(), digest))
    std::abort();
  return to_hex(digest, sizeof digest);
}

std::string store_blob(port::Volume& card, std::string_view content, std::string_view extension,
                       const Options& options) {
  const std::string name = sha1_hex(content) + "." + std::string(extension);
  const std::string path = path_of(name);
  if (card.size(path) == content.size()) return name;
  // A power cut may have left a part of it.
  card.remove(path);
  make_parent_folders(card, path, options);
  return card.append(path, content) ? name : "";
}

std::optional<Buffer> read_blob(port::Volume& card, std::string_view name) {
  if (!is_blob_name(name)) return std::nullopt;
  const auto size = card.size(path_of(name));
  if (!size) return std::nullopt;
  Buffer content;
  char* bytes = content.extend(*size);
  if (bytes && !card.read(path_of(name), 0, bytes, *size)) return std::nullopt;
  return content;
}

BlobTotals count_blobs(port::Volume& card) {
  Buffer names;
  card.list(kFolder, [&](const char* name) { names << name << "\n"; });
  BlobTotals totals;
  for (std::string_view rest = names.view(); !rest.empty(); ++totals.files) {
    totals.bytes += card.size(path_of(take_until(rest, '\n'))).value_or(0);
  }
  return totals;
}

}  // namespace nimbus
