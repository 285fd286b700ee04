#include "nvs_format.hpp"

#include <lfs_util.h>

#include <algorithm>
#include <string_view>
#include <tuple>

namespace nimbus::posix {
namespace {

constexpr size_t kPage = 4096, kEntry = 32, kEntries = 126, kBitmapAt = 32, kEntriesAt = 64;
constexpr uint32_t kActive = 0xFFFFFFFE, kFull = 0xFFFFFFFC, kFreeing = 0xFFFFFFF8;
constexpr uint8_t kByte = 0x01, kBlobChunk = 0x42, kNoChunk = 0xFF, kVersion2 = 0xFE;

uint32_t crc(std::string_view data) { return ~lfs_crc(0, data.data(), data.size()); }

uint32_t little_endian(std::string_view bytes) {
  uint32_t value = 0;
  for (size_t at = bytes.size(); at-- > 0;) value = value << 8 | uint8_t(bytes[at]);
  return value;
}

std::string to_bytes(uint32_t value, size_t width) {
  std::string bytes;
  for (; width > 0; --width, value >>= 8) bytes += static_cast<char>(value);
  return bytes;
}

uint32_t entry_crc(std::string_view entry) {
  return crc(std::string(entry.substr(0, 4)).append(entry.substr(8, 24)));
}

// By namespace number, key and chunk number.
using Items = std::map<std::tuple<uint8_t, std::string, uint8_t>, NvsValue>;

void read_page(std::string_view page, Items& items) {
  for (size_t index = 0; index < kEntries; ++index) {
    const bool written = (page[kBitmapAt + index / 4] >> (index % 4 * 2) & 3) == 2;
    const std::string_view entry = page.substr(kEntriesAt + index * kEntry, kEntry);
    if (!written || little_endian(entry.substr(4, 4)) != entry_crc(entry)) continue;
    const uint8_t type = entry[1];
    std::string_view data = entry.substr(24);
    if (type == NvsValue::kString || type == kBlobChunk) {
      data = page.substr(kEntriesAt + (index + 1) * kEntry, little_endian(entry.substr(24, 2)));
      index += std::max<uint8_t>(entry[2], 1) - 1;
      if (crc(data) != little_endian(entry.substr(28))) continue;
    }
    const std::string_view key = entry.substr(8, 16);
    items[{entry[0], std::string(key.substr(0, key.find('\0'))), entry[3]}] = {type,
                                                                               std::string(data)};
  }
}

class Writer {
 public:
  explicit Writer(size_t bytes) : image_(bytes, '\xFF') {}

  void add(uint8_t space, const std::string& key, const NvsValue& value) {
    if (value.type == NvsValue::kString)
      return add_data(space, value.type, kNoChunk, key, value.data + '\0');
    if (value.type != NvsValue::kBlob)
      return add_entry(space, value.type, kNoChunk, key, value.data, "");
    uint8_t chunks = 0;
    for (std::string_view rest = value.data; !rest.empty() || chunks == 0; ++chunks) {
      reserve(2);
      const std::string_view chunk = rest.substr(0, (kEntries - used_ - 1) * kEntry);
      add_data(space, kBlobChunk, chunks, key, chunk);
      rest.remove_prefix(chunk.size());
    }
    const std::string index = to_bytes(value.data.size(), 4) + to_bytes(chunks | 0xFFFF0000, 4);
    add_entry(space, NvsValue::kBlob, kNoChunk, key, index, "");
  }

  std::optional<std::string> finish() {
    if (!fits()) return std::nullopt;
    for (size_t page = 0; page <= page_; ++page) {
      const std::string fields = to_bytes(page, 4) + char(kVersion2) + std::string(19, '\xFF');
      const std::string state = to_bytes(page == page_ ? kActive : kFull, 4);
      image_.replace(page * kPage, kEntry, state + fields + to_bytes(crc(fields), 4));
    }
    return std::move(image_);
  }

 private:
  bool fits() const { return page_ + 1 < image_.size() / kPage; }

  void reserve(size_t entries) {
    if (used_ + entries <= kEntries) return;
    ++page_;
    used_ = 0;
  }

  void add_data(uint8_t space, uint8_t type, uint8_t chunk, const std::string& key,
                std::string_view data) {
    add_entry(space, type, chunk, key,
              to_bytes(data.size() | 0xFFFF0000, 4) + to_bytes(crc(data), 4), data);
  }

  void add_entry(uint8_t space, uint8_t type, uint8_t chunk, std::string key,
                 const std::string& inline_data, std::string_view following) {
    const uint8_t span = 1 + (following.size() + kEntry - 1) / kEntry;
    reserve(span);
    if (!fits()) return;
    key.resize(16, '\0');
    std::string entry = std::string{char(space), char(type), char(span), char(chunk)} + "....";
    entry += key + inline_data;
    entry.replace(4, 4, to_bytes(entry_crc(entry), 4)).append(following);
    image_.replace(page_ * kPage + kEntriesAt + used_ * kEntry, entry.size(), entry);
    for (const size_t end = used_ + span; used_ < end; ++used_) {
      image_[page_ * kPage + kBitmapAt + used_ / 4] &= ~(1 << (used_ % 4 * 2));
    }
  }

  std::string image_;
  size_t page_ = 0;
  size_t used_ = 0;
};

}  // namespace

NvsContents decode_nvs(const std::string& partition) {
  std::map<uint32_t, std::string_view> by_age;
  for (size_t at = 0; at + kPage <= partition.size(); at += kPage) {
    const std::string_view page = std::string_view(partition).substr(at, kPage);
    const uint32_t state = little_endian(page.substr(0, 4));
    if (state != kActive && state != kFull && state != kFreeing) continue;
    if (crc(page.substr(4, 24)) != little_endian(page.substr(28, 4))) continue;
    by_age[little_endian(page.substr(4, 4))] = page;
  }
  Items items;
  for (const auto& [age, page] : by_age) read_page(page, items);
  std::map<uint8_t, std::string> spaces;
  NvsContents contents;
  // Namespace 0, which names the others, sorts first.
  for (const auto& [name, item] : items) {
    const auto& [space, key, chunk] = name;
    if (space == 0) spaces[item.data[0]] = key;
    if (!spaces.count(space) || item.type == kBlobChunk) continue;
    NvsValue value = item;
    if (item.type == NvsValue::kString && !value.data.empty()) value.data.pop_back();
    if (item.type == NvsValue::kBlob) {
      value.data.clear();
      for (uint8_t part = 0; part < uint8_t(item.data[4]); ++part) {
        const auto found = items.find({space, key, uint8_t(item.data[5] + part)});
        if (found != items.end()) value.data += found->second.data;
      }
      if (value.data.size() != little_endian(item.data.substr(0, 4))) continue;
    }
    contents[{spaces[space], key}] = std::move(value);
  }
  return contents;
}

std::optional<std::string> encode_nvs(const NvsContents& contents, size_t partition_bytes) {
  Writer writer(partition_bytes);
  std::map<std::string, uint8_t> spaces;
  for (const auto& [name, value] : contents) {
    const auto [space, is_new] = spaces.emplace(name.first, spaces.size() + 1);
    if (is_new) writer.add(0, name.first, {kByte, char(space->second) + std::string(7, '\xFF')});
    writer.add(space->second, name.second, value);
  }
  return writer.finish();
}

}  // namespace nimbus::posix
