name: A malformed item costs only itself
matrix: {provider: [openai, anthropic, custom]}
steps:
  - turn:
      say: Note these.
      llm_raw: |
        {"reply": "Noted.", "memory": "", "ask": "", "weather": "fine",
         "mem_write": [null, {"content": 12}, {"content": "Bins go out on Monday", "importance": 7}],
         "mem_query": "bins",
         "session_ops": [{"op": "launch"}],
         "scratchpad": {"short": [3, "  buy bags  "], "mid": "later"}}
        Anything after the object is ignored.
      expect:
        reply: Noted.
        turn:
          mem_write: [{content: Bins go out on Monday, importance: 1, permanent: false}]
          mem_query: []
          session_ops: []
          scratchpad: {active: null, short: [buy bags], mid: null, long: null}
  - http: {get: /api/mem/stats, expect: {json: {vectors: 1, scratchItems: 1}}}
