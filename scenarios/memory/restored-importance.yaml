name: A fact that expired for its low importance comes back with an importance of 0.5
device: {memories: [{content: The kettle is teal, importance: 0.02}]}
steps:
  - clock: +1h
  - mcp: {tool: memory.archive, args: {action: restore, id: m1}, expect: {text: Restored m1}}
  - clock: +1h
  - http: {get: /api/mem/vector, expect: {json: {entries: [{id: m1, importance: 0.5}]}}}
