// Reads a provider's server-sent events as they arrive, and passes each piece of text on.
#pragma once

#include "provider/wire.hpp"

namespace nimbus {

class Deltas {
 public:
  Deltas(const Wire& wire, const Listening& listening) : wire_(wire), listening_(listening) {}

  // False to give the answer up.
  bool take(std::string_view bytes);
  // `problem` is the connection's, or "".
  ProviderAnswer finish(std::string problem);

 private:
  void take_line(std::string_view line);

  const Wire& wire_;
  const Listening& listening_;
  Buffer pending_;
  ProviderAnswer answer_;
  bool has_passed_on_ = false;
};

}  // namespace nimbus
