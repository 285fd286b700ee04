#include "app/port_check.hpp"

#include <algorithm>
#include <atomic>
#include <memory>
#include <string>

#include "util/log.hpp"

namespace nimbus {
namespace {

constexpr int64_t kBriefMs = 30;
constexpr int64_t kPatienceMs = 2000;
constexpr size_t kNvsStringMax = 3999;

class Checks {
 public:
  void about(const char* subject) {
    subject_ = subject;
    port::watchdog_feed();
  }

  void operator()(bool holds, const char* promise) {
    ++(holds ? passed : failed);
    if (!holds) print_line("PORTCHECK broken: " + std::string(subject_) + ": ", promise);
  }

  int passed = 0, failed = 0;

 private:
  const char* subject_ = "";
};

int64_t time_of(const std::function<void()>& work) {
  const int64_t start = port::uptime_ms();
  work();
  return port::uptime_ms() - start;
}

void check_files(Checks& check, port::Volume& volume, bool is_card) {
  const std::string folder = "/portcheck", first = folder + "/a-long-name.jsonl";
  const std::string second = folder + "/b", orphan = folder + "/absent/c";
  check(volume.make_folder(folder) && volume.make_folder(folder), "a folder can be made twice");
  check(!volume.make_folder(orphan), "a folder needs its parent");
  check(!volume.append(orphan, "x"), "a file needs its folder");
  check(!volume.size(first) && !volume.size(folder), "only a file has a size");
  check(volume.append(first, "") && volume.size(first) == 0u, "an empty append makes the file");
  check(volume.append(first, "abc") && volume.append(first, "de") && volume.size(first) == 5u,
        "appends add up");
  char bytes[4] = "";
  check(volume.read(first, 2, bytes, 3) && std::string_view(bytes) == "cde",
        "a read has an offset");
  check(!volume.read(first, 3, bytes, 3), "a short read fails");
  check(!volume.read(second, 0, bytes, 1) && !volume.size(second), "a read makes no file");
  std::string names;
  const auto note = [&](const char* name) { names += name; };
  check(volume.list(folder, note) && names == "a-long-name.jsonl", "a listing has only the names");
  check(!volume.list(folder + "/absent", note), "a missing folder cannot be listed");
  volume.append(second, "x");
  check(volume.rename(first, second) != is_card && volume.size(second) == (is_card ? 1u : 5u),
        "a rename replaces a file on flash only");
  volume.remove(first);
  check(!volume.rename(first, second) && volume.size(second), "a missing file is not renamed");
  check(volume.rename(second, first) && !volume.size(second), "a rename moves the file");
  check(volume.remove(first) && !volume.remove(first), "a file is removed once");
}

void check_listing_is_locked(Checks& check, port::Volume& volume, Inbox& inbox) {
  enum Rival { Queued, Started, Done };
  const auto rival = std::make_shared<std::atomic<Rival>>(Queued);
  const auto reaches = [&](Rival state, int64_t limit_ms) {
    for (; *rival < state && limit_ms > 0; limit_ms -= kBriefMs) port::sleep_ms(kBriefMs);
    return *rival >= state;
  };
  // The turn task's upkeep reads the flash, so it must be over before the flash is held.
  inbox.push([rival] { *rival = Done; });
  reaches(Done, kPatienceMs);
  port::sleep_ms(kBriefMs);
  *rival = Queued;
  const std::string path = "/portcheck/listed";
  volume.append(path, "x");
  bool was_held_up = false;
  volume.list("/portcheck", [&](const char*) {
    inbox.push([&volume, rival, path] {
      *rival = Started;
      volume.size(path);
      *rival = Done;
    });
    was_held_up = reaches(Started, kPatienceMs) && !reaches(Done, 4 * kBriefMs);
  });
  check(was_held_up && reaches(Done, kPatienceMs), "another task waits for a listing's visitor");
  volume.remove(path);
}

void check_nvs(Checks& check) {
  using port::NvsType;
  const char* space = "portcheck";
  const std::string blob("a\0b", 3);
  check(port::nvs_set(space, "text", NvsType::String, "") &&
            port::nvs_get(space, "text", NvsType::String) == "",
        "an empty string is a value");
  check(port::nvs_set(space, "blob", NvsType::Blob, blob) &&
            port::nvs_get(space, "blob", NvsType::Blob) == blob,
        "a blob holds any bytes");
  check(!port::nvs_get(space, "blob", NvsType::String), "a value has one type");
  check(!port::nvs_set(space, "sixteen-letters-", NvsType::String, "x"), "a long name is refused");
  check(!port::nvs_set(space, "text", NvsType::String, std::string(kNvsStringMax + 1, 'x')) &&
            port::nvs_get(space, "text", NvsType::String) == "",
        "a long string is refused, and the old one stays");
  check(port::nvs_erase(space) && !port::nvs_get(space, "blob", NvsType::Blob), "erasing empties");
}

void check_waiting(Checks& check) {
  // A tick-based wait may end up to one tick early.
  check(time_of([] { port::sleep_ms(kBriefMs); }) >= kBriefMs - 1, "a sleep lasts");
  port::Signal signal;
  const port::Watch watch{-1, false, &signal};
  signal.notify();
  signal.notify();
  check(time_of([&] { port::wait_any(&watch, 1, kPatienceMs); }) < kPatienceMs,
        "a notification is kept");
  check(time_of([&] { port::wait_any(&watch, 1, kBriefMs); }) >= kBriefMs - 1,
        "one wait consumes all notifications");
  port::Mutex mutex;
  mutex.lock();
  check(!mutex.try_lock_for_ms(kBriefMs), "a mutex is not recursive");
  mutex.unlock();
  check(mutex.try_lock_for_ms(0), "a free mutex is taken at once");
  mutex.unlock();
}

void check_heap(Checks& check) {
  constexpr auto kInternal = port::Memory::Internal;
  const port::HeapStats before = port::heap_stats(kInternal);
  check(before.lowest_free <= before.free && before.largest_block <= before.free,
        "the figures are in order");
  check(!port::allocate(kInternal, before.total + 1), "too large a request gives nullptr");
  void* block = port::allocate(kInternal, before.largest_block / 2);
  check(block && port::heap_stats(kInternal).lowest_free < before.free, "a block is counted");
  port::release(block);
}

void check_writing_is_no_feed(Checks& check) {
  const int64_t longest = port::watchdog_longest_gap_ms();
  const int64_t half = longest / 2 + 10 * kBriefMs;
  port::sleep_ms(half);
  print_line("PORTCHECK filler ", std::string(3000, '.'));
  port::sleep_ms(half);
  port::watchdog_feed();
  check(port::watchdog_longest_gap_ms() > longest, "a long line does not feed it");
}

}  // namespace

void check_port(Inbox& inbox) {
  Checks check;
  for (port::Volume* volume : {&port::flash(), port::card()}) {
    if (!volume) continue;
    check.about(volume == port::card() ? "card" : "flash");
    check_files(check, *volume, volume == port::card());
    check_listing_is_locked(check, *volume, inbox);
  }
  check.about("nvs");
  check_nvs(check);
  check.about("waiting");
  check_waiting(check);
  check.about("heap");
  check_heap(check);
  check.about("watchdog");
  check_writing_is_no_feed(check);
  print_line("PORTCHECK passed=" + std::to_string(check.passed) + " failed=",
             std::to_string(check.failed));
}

}  // namespace nimbus
