name: A fact within cosine distance 0.05 of another is a duplicate, and one beyond it is not
steps:
  - mcp:
      tool: memory.write
      args: {content: one two three four five six seven eight nine ten eleven twelve}
  - http:
      get: /api/mem/vector?query=one two three four five six seven eight nine ten eleven
      expect: {json: {entries: [{distance: {min: 0.02, max: 0.05}}]}}
  - mcp:
      tool: memory.write
      args: {content: one two three four five six seven eight nine ten eleven}
      expect: {text: Already known as m1}
  - http:
      get: /api/mem/vector?query=one two three four five six seven eight nine ten
      expect: {json: {entries: [{distance: {min: 0.05, max: 0.08}}]}}
  - mcp:
      tool: memory.write
      args: {content: one two three four five six seven eight nine ten}
      expect: {text: Stored as m2}
