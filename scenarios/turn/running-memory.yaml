name: Running memory reaches the next turn, and an empty string keeps it
matrix: {provider: [openai, anthropic, custom]}
steps:
  - turn:
      say: Let us plan the trip.
      llm: {reply: Where to?, memory: Planning a trip}
      expect: {prompt: {not_contains: "[RUNNING MEMORY]"}}
  - turn:
      say: Lisbon.
      llm: {reply: When?}
      expect: {prompt: {contains: "[RUNNING MEMORY]\nPlanning a trip"}}
  - turn:
      say: May.
      llm: {reply: Good., memory: Lisbon in May}
      expect: {prompt: {contains: "[RUNNING MEMORY]\nPlanning a trip"}}
  - http: {get: /api/orch, expect: {json: {mem: Lisbon in May}}}
  - http: {post: /api/orch, form: {clearMem: 1}}
  - http: {get: /api/orch, expect: {json: {mem: ""}}}
