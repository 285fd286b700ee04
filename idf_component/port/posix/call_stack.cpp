#include "call_stack.hpp"

#include <execinfo.h>
#include <fcntl.h>
#include <unistd.h>

#include <charconv>
#include <csignal>
#include <string>
#include <unordered_set>

#include "host.hpp"
#include "sanitizer.hpp"

namespace nimbus::posix {
namespace {

constexpr int kFramesMax = 128;

uint64_t noted_site = 0;
const ucontext_t* wanted_context = nullptr;

void write_out(std::string_view line) {
  static const int file = open(setting("NIMBUS_TRACE"), O_WRONLY | O_APPEND | O_CLOEXEC);
  if (write(file, line.data(), line.size()) < 0) host_failure("cannot write the trace");
}

void write_line(std::string_view word, const uint64_t* numbers, size_t count) {
  static char line[64 + 21 * (kFramesMax + 1)];
  char* end = line + word.copy(line, 63);
  for (size_t at = 0; at < count; ++at) {
    *end++ = ' ';
    end = std::to_chars(end, std::end(line), numbers[at]).ptr;
  }
  *end++ = '\n';
  write_out({line, size_t(end - line)});
}

void note_site(int, siginfo_t*, void* interrupted) {
  static auto& known = *new std::unordered_set<uint64_t>;
  void* frames[kFramesMax];
  uint64_t numbers[kFramesMax + 1] = {};
  // The unwinder goes on from the registers in the signal's frame, whoever's they are.
  mcontext_t& registers = static_cast<ucontext_t*>(interrupted)->uc_mcontext;
  const mcontext_t own = registers;
  if (wanted_context) registers = wanted_context->uc_mcontext;
  const int total = backtrace(frames, kFramesMax);
  registers = own;
  size_t count = 1;
  for (int at = 1; at < total; ++at) {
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
    action.sa_sigaction = note_site;
    action.sa_flags = SA_ONSTACK | SA_SIGINFO;
    sigfillset(&action.sa_mask);
    return handle_signal(SIGUSR1, action);
  }();
  if (!is_installed || std::raise(SIGUSR1) != 0) host_failure("cannot read the call stack");
  return noted_site;
}

uint64_t site_of(const ucontext_t& context) {
  wanted_context = &context;
  const uint64_t site = current_site();
  wanted_context = nullptr;
  return site;
}

void write_note(std::initializer_list<std::string_view> words, uint64_t site) {
  HostScope host;
  std::string line = "!";
  for (const std::string_view word : words) line.append(word).append("\t");
  write_out(line + std::to_string(site) + "\n");
}

void write_trace(std::string_view word, std::initializer_list<uint64_t> numbers) {
  write_line(word, numbers.begin(), numbers.size());
}

}  // namespace nimbus::posix
