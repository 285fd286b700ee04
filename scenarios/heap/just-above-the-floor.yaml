name: Just above the turn floor a message is answered
device:
  # The Telegram connection takes 1 KB of this.
  free_heap: 54500
steps:
  - turn: {say: Are you there?, llm: {reply: Yes.}, expect: {reply: Yes.}}
