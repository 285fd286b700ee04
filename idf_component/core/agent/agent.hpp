// One message in, one turn from the provider, one reply out.
#pragma once

#include <atomic>
#include <functional>
#include <map>
#include <string>
#include <string_view>

#include "agent/conversation.hpp"
#include "agent/prompt.hpp"
#include "agent/world.hpp"

namespace nimbus {

struct Message {
  // Results are those of sub-agents, for a synthesis turn.
  enum class Kind { New, Edit, Results };

  Origin origin() const { return {space, kind == Kind::Results ? "synthesis" : "turn", chat}; }

  // "telegram", "serial" or "web".
  std::string_view channel;
  // The Telegram chat id, or the channel's name.
  std::string_view chat;
  std::string_view space;
  std::string_view text;
  // Identifies a Telegram update across resets.
  std::string_view ref = "";
  // Sends the reply, where printing it on the console is not enough.
  std::function<void(std::string_view)> send = nullptr;
  Kind kind = Kind::New;
  // Who spoke, in a group.
  std::string_view sender = "";
  // Whole lines about what it quotes and carries.
  const Buffer* context = nullptr;
  // The recording that it was heard in.
  std::string_view blob = "";
};

class Agent {
 public:
  struct Usage {
    int64_t turns = 0;
    int64_t last_input_tokens = 0;
    int64_t last_output_tokens = 0;
    std::string last_host = "";
  };

  explicit Agent(World& world) : world_(world) {}

  // Hold `writer` while calling this.
  void run(const Message& message);

  // Summarises the last turn's chat if it has grown too long. Not before the reply is confirmed.
  void tidy_up();
  bool is_untidy() const { return has_untidy_chat_; }

  // The last turn's prompt or, before the first, the one that the owner would get.
  // True when the prompt was really sent, and false for a preview.
  bool view_last_prompt(const std::function<void(const Prompt&)>& view) const;
  // The last turn's prompt, input, raw output and parse. False when there was none.
  bool write_last_turn(JsonWriter& out) const;
  Usage usage() const;

  // Held by whoever changes the world. Only unsafe options make it contended.
  port::Mutex writer;

 private:
  struct Reply {
    const char* outcome;
    Buffer text;
  };

  Reply respond(const Message& message);
  Reply consult(const Message& message, Prompt prompt, bool uses_tool_loop);
  void speak(const Message& message, std::string_view reply);
  std::vector<Buffer> recall(const Message& message, const Scratchpad& pad);
  Prompt compose(const Message& message, const Scratchpad& pad, const Conversation& conversation,
                 std::vector<Buffer> memories, bool uses_tool_loop) const;
  Buffer compose_input(const Message& message);
  bool capture(const Message& message, std::string_view role, std::string_view text);

  World& world_;
  // For each space, what its next turn is to be told.
  std::map<std::string, Buffer> feedback_;
  std::string untidy_chat_;
  std::atomic<bool> has_untidy_chat_{false};

  mutable port::Mutex last_turn_lock_;
  Prompt last_prompt_;
  Buffer last_input_, last_output_;
  Usage usage_;
};

}  // namespace nimbus
