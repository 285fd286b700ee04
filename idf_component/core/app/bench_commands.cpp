#include "app/bench_commands.hpp"

#include <string>
#include <vector>

#include "util/base64.hpp"
#include "util/log.hpp"
#include "util/text.hpp"

namespace nimbus {
namespace {

// Empty folders stay; the firmware makes them again anyway.
void remove_files(port::Volume& volume, const std::string& folder) {
  std::vector<std::string> paths;
  volume.list(folder, [&](const char* name) { paths.push_back(folder + "/" + name); });
  for (const std::string& path : paths) {
    volume.size(path) ? void(volume.remove(path)) : remove_files(volume, path);
  }
}

}  // namespace

void set_from_console(Settings& settings, std::string_view arguments, bool appends) {
  const std::string_view name = take_until(arguments, ' ');
  std::string value = from_base64(arguments);
  if (name.empty() || value.empty() != arguments.empty()) {
    return print_line("ERR usage: SET <name> <base64>");
  }
  if (appends) value.insert(0, settings.get(name));
  repair_utf8(value.data(), value.size());
  print_line(settings.set(name, value) ? "SET " : "ERR cannot store ", name);
}

void wipe(World& world) {
  remove_files(port::flash(), "/data");
  if (world.card) remove_files(*world.card, "/mem");
  const std::string ssid = world.settings.get("staSsid"), password = world.settings.get("staPass");
  port::nvs_erase("nimbus");
  if (!ssid.empty()) {
    world.settings.set("staSsid", ssid);
    world.settings.set("staPass", password);
  }
  print_line("REBOOTING");
  port::restart();
}

}  // namespace nimbus
