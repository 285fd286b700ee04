name: A merged fact lives as long as the longer-lived of its parts, however many facts come before it
requires: [virtual_time]
device: {memories: 45, settings: {cortexOn: true}}
steps:
  - mcp: {tool: memory.write, args: {content: Ada drinks green tea every morning before work, importance: 1, ttl: weeks}}
  - mcp: {tool: memory.write, args: {content: Ada drinks green tea every morning before yoga, ttl: days}}
  - mcp: {tool: memory.write, args: {content: Bo rides his red bicycle to town on Mondays, importance: 0.99, ttl: permanent}}
  - mcp: {tool: memory.write, args: {content: Bo rides his red bicycle to town on Fridays, ttl: days}}
  - mcp: {tool: memory.write, args: {content: Cy keeps the spare house key under a stone, importance: 0.98, ttl: days}}
  - mcp: {tool: memory.write, args: {content: Cy keeps the spare house key under a mat, ttl: permanent}}
  - wait: 30m
  - http:
      get: /api/mem/vector?limit=3
      expect: {json: {entries: [{id: m47, ttlHours: 504, source: cortex}, {id: m49, ttlHours: -1}, {id: m51, ttlHours: -1}]}}
  - http: {get: /api/cortex, expect: {json: {signals: {contains: {kind: memory_merged, subject: m51}}}}}
