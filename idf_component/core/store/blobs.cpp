#include "store/blobs.hpp"

#include <mbedtls/md.h>

#include <algorithm>
#include <cstdlib>

#include "store/journal.hpp"
#include "store/shelf.hpp"
#include "util/text.hpp"

namespace nimbus {
namespace {

constexpr const char* kFolder = "/mem/blobs";
constexpr size_t kDigestBytes = 20;
constexpr size_t kPieceBytes = 16 * 1024;

std::string path_of(std::string_view name) { return kFolder + ("/" + std::string(name)); }

bool is_blob_name(std::string_view name) {
  const std::string_view digest = take_until(name, '.');
  const auto is_letter = [](char letter) { return letter >= 'a' && letter <= 'z'; };
  const auto is_hex = [](char digit) { return hex_digit(digit) >= 0; };
  return digest.size() == 2 * kDigestBytes && std::all_of(digest.begin(), digest.end(), is_hex) &&
         std::all_of(name.begin(), name.end(), is_letter);
}

bool for_each_piece(const StoredFile& file, const std::function<bool(std::string_view)>& take) {
  for (size_t at = 0; at < file.size; at += kPieceBytes) {
    const Buffer piece = read_part(file, at, kPieceBytes);
    if (!piece.ok() || !take(piece.view())) return false;
  }
  return true;
}

// "" when the file cannot be read.
std::string digest_of(const StoredFile& file) {
  mbedtls_md_context_t sha1;
  mbedtls_md_init(&sha1);
  const auto add = [&](std::string_view piece) {
    return !mbedtls_md_update(&sha1, reinterpret_cast<const uint8_t*>(piece.data()), piece.size());
  };
  uint8_t digest[kDigestBytes];
  const bool is_whole = !mbedtls_md_setup(&sha1, mbedtls_md_info_from_type(MBEDTLS_MD_SHA1), 0) &&
                        !mbedtls_md_starts(&sha1) && for_each_piece(file, add) &&
                        !mbedtls_md_finish(&sha1, digest);
  mbedtls_md_free(&sha1);
  return is_whole ? to_hex(digest, sizeof digest) : "";
}

std::string keep(port::Volume& card, const std::string& name, size_t size, const Options& options,
                 const std::function<bool(const std::string& path)>& write) {
  const std::string path = path_of(name);
  if (card.size(path) == size) return name;
  // A power cut may have left a part of it.
  card.remove(path);
  make_parent_folders(card, path, options);
  return write(path) ? name : "";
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
  return keep(card, sha1_hex(content) + "." + std::string(extension), content.size(), options,
              [&](const std::string& path) { return card.append(path, content); });
}

std::string copy_to_blob(port::Volume& card, const StoredFile& file, std::string_view extension,
                         const Options& options) {
  const std::string digest = digest_of(file);
  if (digest.empty()) return "";
  return keep(card, digest + "." + std::string(extension), file.size, options, [&](auto& path) {
    return for_each_piece(file, [&](std::string_view piece) { return card.append(path, piece); });
  });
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
