// Serial output: log lines in ESP-IDF's format, and the console's plain lines.
#pragma once

#include <string_view>

namespace nimbus {

void log_info(const char* tag, const char* format, ...) __attribute__((format(printf, 2, 3)));
void log_warning(const char* tag, const char* format, ...) __attribute__((format(printf, 2, 3)));
void log_error(const char* tag, const char* format, ...) __attribute__((format(printf, 2, 3)));

void print_line(std::string_view text, std::string_view more = "");
// The length goes first, so that no text in a reply can pass for a log line or a panic.
void print_reply(std::string_view chat, std::string_view text);

}  // namespace nimbus
