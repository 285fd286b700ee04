name: Without a card, facts and history live on flash
device:
  sd: false
steps:
  - turn:
      say: The cat is called Biscuit.
      llm: {reply: Noted., memory: About the cat, mem_write: [{content: The cat is called Biscuit}]}
  - reboot: power
  - http:
      get: /api/mem/stats
      expect: {json: {vectors: 1, episodicMsgs: 2, store: flash, maxVectors: 400, sdPresent: false}}
  - turn:
      say: What is the cat called?
      llm: {reply: Biscuit.}
      expect:
        prompt:
          contains: ["%] The cat is called Biscuit", About the cat, "assistant: Noted.", "SD card: absent"]
