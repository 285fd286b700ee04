name: A guest cannot push the owner's facts out of a full store
device:
  allow: [guest]
steps:
  - http: {put: /api/mem/config, json: {max_vectors: 2}}
  - mcp: {tool: memory.write, args: {content: The owner plays oboe, importance: 0.1}}
  - turn:
      say: Remember these.
      from: guest
      llm: {mem_write: [{content: Chess, importance: 1}, {content: Rowing, importance: 1}]}
  - mcp: {tool: memory.search, args: {query: oboe}, expect: {text: {contains: plays oboe}}}
  - http: {get: /api/mem/stats, expect: {json: {vectors: 2}}}
