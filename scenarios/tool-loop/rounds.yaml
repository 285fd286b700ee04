name: The model calls tools, sees their results, and ends with orch_turn
matrix: {provider: [openai, anthropic, custom]}
device:
  settings: {orchLoop: true}
  memories: [The kettle is teal]
limits: {tls_sessions: 2, heap_floor: 52000}
steps:
  - turn:
      say: Look it up, then note the toaster.
      llm:
        - tools:
            - {name: memory.search, args: {query: kettle}}
            - {name: memory.write, args: {content: The toaster is red}}
        - tools: [{name: device.status}]
        - {reply: Teal; noted., memory: Looked it up}
      expect:
        reply: Teal; noted.
        calls: 3
        tools: {contains: [memory_search, artifact_save], not_contains: .}
        tool_results: [{contains: The kettle is teal}, Stored as m2, {contains: fw}]
        turn: {memory: Looked it up}
        prompt: {contains: end the turn by calling orch_turn}
  # One beside orch_turn runs too.
  - turn:
      say: And the lamp.
      llm: {reply: Noted., tools: [{name: memory.write, args: {content: The lamp is brass}}]}
  - http: {get: /api/mem/stats, expect: {json: {vectors: 3}}}
  # The model cannot see that one fail, so the user is told.
  - turn:
      say: And the rug.
      llm: {reply: Noted., tools: [{name: memory.write}]}
      expect: {reply: {contains: did not work}}
