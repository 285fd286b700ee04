// A volume whose calls fail when the tripwire says so, as they do on a worn flash or a loose card.
#pragma once

#include "port.hpp"
#include "scheduler.hpp"
#include "tripwire.hpp"

namespace nimbus::posix {

class FallibleVolume final : public port::Volume {
 public:
  // `tears` is whether a failed append leaves a part of its data, as on FAT.
  FallibleVolume(port::Volume& real, const char* counter, bool tears)
      : real_(real), counter_(counter), tears_(tears) {}

  std::optional<size_t> size(const std::string& path) override {
    return fails("size") ? std::nullopt : real_.size(path);
  }
  bool read(const std::string& path, size_t offset, char* out, size_t length) override {
    return !fails("read") && real_.read(path, offset, out, length);
  }
  bool append(const std::string& path, std::string_view data) override {
    const bool was_failing = is_failing_;
    if (!fails("append")) return real_.append(path, data);
    if (tears_ && !was_failing) real_.append(path, data.substr(0, data.size() / 2));
    return false;
  }
  bool rename(const std::string& from, const std::string& to) override {
    return !fails("rename") && real_.rename(from, to);
  }
  bool remove(const std::string& path) override { return !fails("remove") && real_.remove(path); }
  bool make_folder(const std::string& path) override {
    return !fails("make_folder") && real_.make_folder(path);
  }
  bool list(const std::string& path, const std::function<void(const char*)>& visit) override {
    return !fails("list") && real_.list(path, visit);
  }
  uint64_t free_bytes() override { return fails("free_bytes") ? 0 : real_.free_bytes(); }

 private:
  bool fails(const char* call) {
    maybe_switch();
    if (!(is_failing_ = storage_fails(counter_, call))) return false;
    // Or a firmware that tries again at once would stop the clock.
    port::sleep_ms(1);
    return true;
  }

  port::Volume& real_;
  const char* const counter_;
  const bool tears_;
  bool is_failing_ = false;
};

}  // namespace nimbus::posix
