name: A refusal ends the turn, and an incomplete answer goes to the next provider
matrix:
  provider: [[openai, anthropic], [anthropic, custom], [custom, openai]]
steps:
  - turn:
      say: Something forbidden.
      llm: {refusal: I cannot help with that.}
      expect: {outcome: provider_failed, calls: 1, reply: {contains: the model refused}}
  - turn:
      say: Something long.
      llm: [{cut_off: true, reply: Half, memory: Never stored}, {reply: Whole.}]
      expect: {reply: Whole., calls: 2}
  - http: {get: /api/orch, expect: {json: {mem: ""}}}
