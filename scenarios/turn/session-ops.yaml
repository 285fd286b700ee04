name: tell and poll are refused through the next turn's results, and list does nothing
matrix: {provider: [openai, anthropic, custom]}
steps:
  - turn:
      say: How is the research going?
      llm_raw: |
        {"reply": "Checking.", "memory": "", "ask": "",
         "session_ops": [{"op": "tell", "id": "job0001"}, {"op": "poll"}, {"op": "list"}]}
      expect: {turn: {session_ops: [{op: tell, id: job0001}, {op: poll}, {op: list}]}}
  - turn:
      say: And?
      llm: {session_ops: [{op: spawn, task: Find a plumber, provider: OpenAI}]}
      expect:
        input:
          contains: ["session_ops tell: not supported", "session_ops poll: not supported"]
          not_contains: [session_ops list, failed]
        turn: {session_ops: [{op: spawn, task: Find a plumber, provider: openai}]}
  - turn: {say: Started?, llm: {}, expect: {input: {contains: "Started job0000"}}}
