name: A group that becomes a supergroup keeps its place and its memory
device: {allow: [kitchen]}
steps:
  - turn: {group: kitchen, say: The oven is new., llm: {reply: Noted., mem_write: [{content: The oven is new}]}}
  - telegram: {migrate: kitchen}
  - reboot: power
  - turn:
      group: kitchen
      say: How old is the oven?
      llm: {reply: New.}
      expect: {reply: New., prompt: {contains: ["%] The oven is new", "assistant: Noted."]}}
  - telegram: {migrate: strangers}
  - turn: {group: strangers, say: Let us in., expect: {outcome: ignored}}
