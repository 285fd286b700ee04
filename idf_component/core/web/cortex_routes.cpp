#include "web/cortex_routes.hpp"

#include "agent/cortex_report.hpp"
#include "util/text.hpp"

namespace nimbus {

void add_cortex_routes(Router& router, World& world) {
  router.read("GET", "/api/cortex", [&](const Request&) {
    return json_response([&](JsonWriter& out) {
      write_cortex_members(out.text("bulletin", world.bulletin()), world);
      world.signals.write_window(out);
    });
  });
  router.write("POST", "/api/cortex", [&](const Request& request) {
    const std::string_view op = request.text("op");
    if (!is_one_of(op, {"refresh", "reset"})) return Response::error(400, "unknown op");
    op == "reset" ? world.breakers.reset() : void(world.bulletin_outcome = "due");
    return Response::ok();
  });
}

}  // namespace nimbus
