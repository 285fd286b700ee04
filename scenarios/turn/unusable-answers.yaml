name: An answer that is no turn changes nothing, and raw JSON never reaches the user
matrix: {provider: [openai, anthropic, custom]}
steps:
  - turn:
      say: One.
      llm_raw: '{"reply": "cut o'
      expect:
        outcome: bad_turn
        calls: 1
        turn: {error: JsonError}
        reply: {contains: unreadable, not_contains: "{"}
  - turn:
      say: Two.
      llm_raw: "{reply: 'ok', memory: '', ask: ''}"
      expect: {turn: {error: JsonError}}
  - turn: {say: Three., llm_raw: '["reply"]', expect: {turn: {error: NotObject}}}
  - turn:
      say: Four.
      llm_raw: '{"reply": "a", "memory": 4, "ask": ""}'
      expect: {turn: {error: WrongType, field: memory}}
  # Readable text is still delivered, but nothing else in the turn is applied.
  - turn:
      say: Five.
      llm_raw: '{"reply": "Saved.", "ask": "More?", "mem_write": [{"content": "A fact"}]}'
      expect:
        turn: {error: MissingField, field: memory}
        reply: "Saved.\nMore?"
  - http: {get: /api/mem/stats, expect: {json: {vectors: 0}}}
