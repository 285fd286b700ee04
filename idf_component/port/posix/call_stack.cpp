#include "call_stack.hpp"

#include <execinfo.h>
#include <fcntl.h>
#include <unistd.h>

#include <charconv>
#include <csignal>
#include <string>
#include <unordered_set>

#include "host.hpp"

namespace nimbus::posix {
namespace {

constexpr int kFramesMax = 128;

uint64_t noted_site = 0;

void write_line(std::string_view word, const uint64_t* numbers, size_t count) {
  static const int file = open(setting("NIMBUS_TRACE"), O_WRONLY | O_APPEND | O_CLOEXEC);
  static char line[64 + 21 * (kFramesMax + 1)];
  char* end = line + word.copy(line, 63);
  for (size_t at = 0; at < count; ++at) {
    *end++ = ' ';
    end = std::to_chars(end, std::end(line), numbers[at]).ptr;
  }
  *end++ = '\n';
  if (write(file, line, end - line) < 0) host_failure("cannot write the trace");
}

void note_site(int) {
  static auto& known = *new std::unordered_set<uint64_t>;
  void* frames[kFramesMax];
  uint64_t numbers[kFramesMax + 1] = {};
  size_t count = 1;
  for (int at = 1, total = backtrace(frames, kFramesMax); at < total; ++at) {
    // A return address lies past its call. Shared libraries lie above 4 GB, and move.
    const uint64_t address = reinterpret_cast<uintptr_t>(frames[at]) - 1;
    if (address > UINT32_MAX) continue;
    numbers[count++] = address;
    numbers[0] = (numbers[0] ^ numbers[0] >> 29 ^ address) * 0x9E3779B97F4A7C15;
  }
  noted_site = numbers[0];
  if (known.insert(noted_site).second) write_line("site", numbers, count);
}

}  // namespace

uint64_t current_site() {
  HostScope host;
  // The unwinder needs kilobytes, so it runs in a handler, on the stack that panics use.
  static const bool is_installed = [] {
    struct sigaction action{};
    action.sa_handler = note_site;
    action.sa_flags = SA_ONSTACK;
    sigfillset(&action.sa_mask);
    return sigaction(SIGUSR1, &action, nullptr) == 0;
  }();
  if (!is_installed || std::raise(SIGUSR1) != 0) host_failure("cannot read the call stack");
  return noted_site;
}

void write_trace(std::string_view word, std::initializer_list<uint64_t> numbers) {
  write_line(word, numbers.begin(), numbers.size());
}

}  // namespace nimbus::posix
