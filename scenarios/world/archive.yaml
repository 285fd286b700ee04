name: An expired fact moves to the archive, and comes back without being embedded again
steps:
  - mcp: {tool: memory.write, args: {content: The parcel is at number 9, ttl: session}}
  - mcp: {tool: memory.write, args: {content: The well is deep, ttl: permanent}}
  - clock: +11h
  - http: {get: /api/mem/stats, expect: {json: {vectors: 2, archived: 0}}}
  - clock: +2h
  - reboot: soft
  - http: {get: /api/mem/stats, expect: {json: {vectors: 1, archived: 1}}}
  - turn: {say: Where is the parcel?, llm: {}, expect: {prompt: {not_contains: number 9}}}
  - mcp: {tool: memory.archive, args: {action: list}, expect: {text: {contains: number 9 (m1)}}}
  - mcp:
      tool: memory.archive
      args: {action: search, query: parcel}
      expect: {text: {contains: number 9}}
  # Restoring counts against the limit.
  - http: {put: /api/mem/config, json: {max_vectors: 1}}
  - mcp: {tool: memory.pin, args: {action: pin, id: m2}}
  - mcp: {tool: memory.archive, args: {action: restore, id: m1}, expect: {text: memory is full}}
  - http: {put: /api/mem/config, json: {max_vectors: 2}}
  - mcp: {tool: memory.archive, args: {action: restore, id: m1}, expect: {text: Restored m1, log: null}}
  - clock: +11h
  - turn: {say: Where is the parcel?, llm: {}, expect: {prompt: {contains: number 9}}}
  - clock: +400d
  - http: {get: /api/mem/archive, expect: {json: {entries: [{id: m1}]}}}
  - http: {post: /api/mem/archive, form: {id: m1}, expect: {json: {total: 2}}}
