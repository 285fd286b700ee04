// For routes that do their work through a tool.
#pragma once

#include "agent/tools.hpp"
#include "web/router.hpp"

namespace nimbus {

inline Response refusal_of(const ToolResult& result) {
  const std::string_view type = result.error_type;
  const int status = type == "invalid_arguments" ? 400 : type == "not_found" ? 404 : 502;
  return Response::error(status, result.text.view());
}

inline Response response_of(const ToolResult& result) {
  if (!result.ok()) return refusal_of(result);
  return json_response(
      [&](JsonWriter& out) { out.boolean("ok", true).text("msg", result.text.view()); });
}

}  // namespace nimbus
