#include "store/waiting.hpp"

#include <algorithm>
#include <map>

#include "util/base64.hpp"
#include "util/text.hpp"

namespace nimbus {
namespace {

// A message that resets the device must not do so for ever.
constexpr int kAttemptsMax = 2;
// Whole groups of base64, so that the pieces can be joined.
constexpr size_t kRawPiece = 3 * 256;
constexpr size_t kEncodedPiece = 4 * 256;

std::string folder_on(const port::Volume& volume) {
  return &volume == &port::flash() ? "/data/waiting" : "/mem/waiting";
}

Buffer recoded(std::string_view input, size_t piece, std::string (*recode)(std::string_view)) {
  Buffer output;
  for (size_t at = 0; at < input.size(); at += piece) output << recode(input.substr(at, piece));
  return output;
}

Buffer record_of(const WaitingMessage& message) {
  Buffer record;
  JsonWriter out(record);
  if (message.is_voice) {
    const Buffer encoded = recoded(message.body.view(), kRawPiece, to_base64);
    out.object().text("samples", encoded.view()).end_object();
    if (!encoded.ok()) out.fail();
  } else {
    out.object().text("text", message.body.view()).end_object();
  }
  return record;
}

}  // namespace

void WaitingMessage::begin(int64_t history_id) {
  Buffer record;
  JsonWriter(record).object().integer("begun", history_id).end_object();
  if (file) file->append(record);
}

void WaitingMessage::discard() {
  if (file) file->remove();
}

Journal WaitingMessages::journal_of(port::Volume& volume, int64_t number) const {
  return {volume, folder_on(volume) + "/" + std::to_string(number) + ".jsonl", options_};
}

std::vector<WaitingMessage> WaitingMessages::load(int64_t next_history_id) {
  std::multimap<int64_t, port::Volume*> found;
  for (port::Volume* volume : {&port::flash(), card_}) {
    if (!volume) continue;
    volume->list(folder_on(*volume), [&](std::string_view name) {
      const auto number = parse_integer(take_until(name, '.'));
      if (number && name == "jsonl") found.emplace(*number, volume);
    });
  }
  std::vector<WaitingMessage> messages;
  for (const auto& [number, volume] : found) {
    next_number_ = std::max(next_number_, number + 1);
    WaitingMessage message{{}, false, journal_of(*volume, number)};
    int attempts = 0;
    bool is_in_history = false;
    const auto take = [&](Json record, size_t, size_t) {
      if (const auto begun = record["begun"].integer()) {
        ++attempts;
        is_in_history = *begun < next_history_id;
      } else if ((message.is_voice = record["samples"].exists())) {
        message.body = recoded(record["samples"].text(), kEncodedPiece, from_base64);
      } else {
        message.body = Buffer(record["text"].text());
      }
      return true;
    };
    // One that cannot be read now waits for the next boot.
    if (!message.file->open() || !message.file->read(take) || !message.body.ok()) continue;
    if (message.body.empty() || is_in_history || attempts >= kAttemptsMax) {
      message.discard();
    } else {
      messages.push_back(std::move(message));
    }
  }
  return messages;
}

bool WaitingMessages::keep(WaitingMessage& message) {
  const Buffer record = record_of(message);
  for (port::Volume* volume : {&port::flash(), card_}) {
    if (!volume || !record.ok()) continue;
    Journal file = journal_of(*volume, next_number_++);
    // A message that this boot could not list or read may have that number.
    while (file.size() > 0) file = journal_of(*volume, next_number_++);
    if (file.append(record)) {
      message.file = std::move(file);
      return true;
    }
    file.remove();
  }
  return false;
}

}  // namespace nimbus
