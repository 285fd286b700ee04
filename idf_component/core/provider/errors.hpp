// What a provider's error says, and whether asking again can help.
#pragma once

#include <string>
#include <string_view>

#include "net/http_client.hpp"

namespace nimbus {

// The message of an error's JSON body, on one line and without `key` or anything like a key.
std::string cause_in(std::string_view body, std::string_view key);
// Whether it stays until somebody changes a setting, the account or the request.
bool is_lasting(const HttpResult& result);
// A problem without the provider's own words.
inline std::string_view gist_of(std::string_view problem) {
  return problem.substr(0, problem.find(':'));
}

}  // namespace nimbus
