name: The chat goes on when the search fails, and the exchange is indexed later
requires: [virtual_time]
steps:
  - chat: {say: First}
  - fault: {service: embeddings, status: 500}
  - chat:
      say: The kettle is teal
      llm: Noted.
      expect: {reply: Noted., prompt: {contains: "User: First"}, log: {contains: search skipped}}
  - wait: 3m
  - chat: {session: other, say: The kettle is teal, expect: {prompt: {contains: Noted.}}}
