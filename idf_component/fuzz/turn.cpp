// The input is the text that the model wrote.
#include "agent/turn.hpp"

#include "support/checks.hpp"

using namespace nimbus;

extern "C" int LLVMFuzzerTestOneInput(const char* data, size_t size) {
  Buffer json;
  JsonWriter out(json);
  Turn({data, size}).write_members(out.object());
  out.end_object();
  fuzz::require_json(json.view());
  return 0;
}
