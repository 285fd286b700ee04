#include "util/log.hpp"

#include <algorithm>
#include <cstdarg>
#include <cstdint>
#include <cstdio>
#include <string>

#include "port.hpp"

namespace nimbus {
namespace {

// Allocates nothing, because it also reports an exhausted heap.
void write_log(char level, const char* tag, const char* format, va_list arguments) {
  char line[240];
  const int head = std::snprintf(line, sizeof line, "%c (%lld) %s: ", level,
                                 static_cast<long long>(port::uptime_ms()), tag);
  const int body = std::vsnprintf(line + head, sizeof line - head, format, arguments);
  const size_t length = std::min<size_t>(head + body, sizeof line - 1);
  std::replace_if(line, line + length, [](uint8_t byte) { return byte < ' '; }, ' ');
  print_line({line, length});
}

}  // namespace

#define NIMBUS_DEFINE_LOG(name, level)                  \
  void name(const char* tag, const char* format, ...) { \
    va_list arguments;                                  \
    va_start(arguments, format);                        \
    write_log(level, tag, format, arguments);           \
    va_end(arguments);                                  \
  }

NIMBUS_DEFINE_LOG(log_info, 'I')
NIMBUS_DEFINE_LOG(log_warning, 'W')
NIMBUS_DEFINE_LOG(log_error, 'E')

void print_line(std::string_view text, std::string_view more) {
  port::uart_write({text, more, "\r\n"});
}

void print_reply(std::string_view chat, std::string_view text) {
  port::uart_write(
      {"REPLY len=", std::to_string(text.size()), "\r\nORCH REPLY [", chat, "]: ", text, "\r\n"});
}

}  // namespace nimbus
