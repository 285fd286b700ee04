name: Just above the turn floor a message is answered
requires: [exact_heap]
device:
  # The Telegram connection takes 1.6 KB of this.
  free_heap: 54500
steps:
  - turn: {say: Are you there?, llm: {reply: Yes.}, expect: {reply: Yes.}}
