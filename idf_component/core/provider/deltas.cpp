#include "provider/deltas.hpp"

#include "util/text.hpp"

namespace nimbus {
namespace {

// OpenAI's last event repeats the whole answer.
constexpr size_t kLineMax = 256 * 1024;
constexpr size_t kAnswerMax = 64 * 1024;

}  // namespace

void Deltas::take_line(std::string_view line) {
  if (take_until(line, ':') != "data") return;
  // [DONE] is no JSON, and so ends here.
  const JsonDocument event(line);
  if (event.out_of_memory()) return void(answer_ = ProviderAnswer::out_of_memory());
  const std::string_view text = wire_.read_event(event.root(), answer_);
  if (text.empty() || !answer_.ok()) return;
  if (answer_.content.size() + text.size() > kAnswerMax) {
    answer_ = ProviderAnswer::failure("answer too large");
  } else if (!(answer_.content << text).ok()) {
    answer_ = ProviderAnswer::out_of_memory();
  } else {
    has_passed_on_ = true;
    listening_.on_text(text);
  }
}

bool Deltas::take(std::string_view bytes) {
  if (!(pending_ << bytes).ok()) answer_ = ProviderAnswer::out_of_memory();
  std::string_view rest = pending_.view();
  while (answer_.ok() && rest.find('\n') != rest.npos) take_line(take_until(rest, '\n'));
  pending_.drop_front(pending_.size() - rest.size());
  if (pending_.size() > kLineMax) answer_ = ProviderAnswer::failure("answer too large");
  return answer_.ok();
}

ProviderAnswer Deltas::finish(std::string problem) {
  // An answer that has said it is complete needs no tidy end of its connection.
  if (answer_.ok() && !answer_.has_content) {
    answer_.problem = problem.empty() ? ProviderAnswer::incomplete().problem : std::move(problem);
  }
  // Another provider could not go on from the middle of this one's text.
  answer_.is_verdict |= has_passed_on_ && !answer_.ok();
  return std::move(answer_);
}

}  // namespace nimbus
