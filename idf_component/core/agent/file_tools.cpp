#include "agent/file_tools.hpp"

#include <algorithm>

#include "util/text.hpp"

namespace nimbus {
namespace {

constexpr size_t kPageBytes = 4096;
constexpr size_t kSearchedBytes = 16 * 1024;

ToolResult bad_name() {
  return ToolResult::invalid(
      "a project has up to 24 and a name up to 48 of a-z, 0-9, -, _ and inner dots");
}

std::optional<FileName> name_in(const ToolCall& call) {
  return FileName::of(call.arguments["project"].text(), call.arguments["name"].text());
}

void write_file(JsonWriter& out, const FileName& name, const StoredFile& file) {
  out.text("project", name.project).text("name", name.name).integer("bytes", file.size);
}

ToolResult list(const Files& files, const ToolCall& call) {
  const std::string_view words = call.arguments["query"].text();
  return ToolResult::json([&](JsonWriter& out) {
    out.key("files").array();
    const bool is_whole = files.for_each(call.arguments["project"].text(), [&](const auto& name) {
      const auto file = files.find(name);
      if (!file) return;
      if (!words.empty()) {
        Buffer text(name.text());
        if (!(text << " " << read_text(*file, 0, kSearchedBytes)).ok()) return out.fail();
        if (!has_every_word(text.view(), words)) return;
      }
      write_file(out.object(), name, *file);
      out.end_object();
    });
    if (!is_whole) out.fail();
    out.end_array();
  });
}

ToolResult save(Files& files, const ToolCall& call) {
  const auto name = name_in(call);
  if (!name) return bad_name();
  // A sub-agent's result may be added to the store, but must not destroy what is there.
  if (call.origin.is_unattended() && !files.surely_lacks(*name)) {
    return ToolResult::failure("forbidden", "an unattended turn may not replace a file");
  }
  const std::string_view problem = files.save(*name, call.arguments["text"].text());
  if (!problem.empty()) return ToolResult::failure("failed", problem);
  return ToolResult::success("Saved as " + name->text());
}

ToolResult stat(World&, const ToolCall&, const FileName& name, const StoredFile& file) {
  return ToolResult::json([&](JsonWriter& out) { write_file(out, name, file); });
}

ToolResult read(World&, const ToolCall& call, const FileName&, const StoredFile& file) {
  const size_t offset =
      std::clamp<int64_t>(call.arguments["offset"].integer().value_or(0), 0, file.size);
  const Buffer text = read_text(file, offset, kPageBytes);
  if (!text.ok()) return ToolResult::failure("failed", "it could not be read");
  return ToolResult::json([&](JsonWriter& out) {
    out.text("text", text.view()).integer("bytes", file.size);
    if (offset + text.size() < file.size) out.integer("next", offset + text.size());
  });
}

ToolResult remove(World& world, const ToolCall&, const FileName& name, const StoredFile&) {
  return world.files->remove(name) ? ToolResult::success("Deleted.") : ToolResult::not_stored();
}

std::string_view kind_of(std::string_view name) {
  const std::string_view extension = name.substr(name.rfind('.') + 1);
  if (is_one_of(extension, {"jpg", "jpeg", "png"})) return "photo";
  if (is_one_of(extension, {"mp3", "m4a"})) return "audio";
  return extension == "ogg" ? "voice" : "document";
}

ToolResult send(World& world, const ToolCall& call, const FileName& name, const StoredFile& file) {
  const std::string chat = parse_integer(call.origin.chat) ? std::string(call.origin.chat)
                                                           : world.settings.telegram_owner();
  if (chat.empty()) return ToolResult::failure("failed", "Telegram is not set up");
  if (world.media) return ToolResult::failure("failed", "another file is waiting to be sent");
  world.media = PendingMedia{chat, kind_of(name.name), name.name, file};
  return ToolResult::success("It will be sent after this turn.");
}

using Use = ToolResult(World&, const ToolCall&, const FileName&, const StoredFile&);

void add_for_one_file(World& world, std::string_view tool, Use* use) {
  world.tools.add(tool, [&world, use](const ToolCall& call) {
    const auto name = name_in(call);
    if (!name) return bad_name();
    const auto file = world.files->find(*name);
    return file ? use(world, call, *name, *file) : ToolResult::failure("not_found", "no such file");
  });
}

}  // namespace

void add_file_tools(World& world) {
  for (const char* tool : {"files.list", "files.search"}) {
    world.tools.add(tool, [&](const ToolCall& call) { return list(*world.files, call); });
  }
  add_for_one_file(world, "files.stat", stat);
  add_for_one_file(world, "files.read", read);
  add_for_one_file(world, "files.send", send);
  add_for_one_file(world, "files.delete", remove);
  world.tools.add("artifact.save", [&](const ToolCall& call) { return save(*world.files, call); });
}

}  // namespace nimbus
