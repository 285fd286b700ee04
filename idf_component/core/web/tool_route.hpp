// For routes that do their work through a tool.
#pragma once

#include "agent/tools.hpp"
#include "web/request.hpp"

namespace nimbus {

inline Response refusal_of(const ToolResult& result) {
  return Response::error(result.error_type == "invalid_arguments" ? 400 : 502, result.text.view());
}

}  // namespace nimbus
