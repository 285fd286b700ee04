name: Telegram, serial and the web reach the same agent
matrix: {provider: [openai, anthropic, custom]}
steps:
  - turn:
      say: The spare key is under the blue pot.
      llm: {reply: Kept., mem_write: [{content: The spare key is under the blue pot}]}
      expect: {reply: Kept.}
  - turn:
      say: Where is the spare key?
      via: serial
      llm: {reply: "Under the pot.\nThe blue one."}
      expect:
        reply: "Under the pot.\nThe blue one."
        prompt: {contains: under the blue pot}
        input: {contains: "[CHANNEL] serial"}
        log: {contains: "ORCH REPLY [serial]: Under the pot."}
  - turn:
      say: "Schlüssel? 🔑"
      via: web
      llm: {reply: "Beim Topf 🪴"}
      expect:
        reply: "Beim Topf 🪴"
        input: {contains: ["[CHANNEL] web", "Schlüssel? 🔑"]}
  # The web reply can be read once.
  - http: {get: /api/chat, expect: {json: {reply: "", pending: false}}}
  - http: {get: /api/orch, expect: {json: {usage: {turns: 3, lastIn: {min: 100}}}}}
