name: A fact file that is rewritten in several pieces keeps every fact and its lifetime
device: {memories: 60}
steps:
  - mcp: {tool: memory.write, args: {content: short-lived, ttl: days, importance: 1}}
  - clock: +1d
  - reboot: power
  - http: {get: "/api/mem/vector?limit=1", expect: {json: {total: 61, entries: [{content: short-lived, importance: 0.95, ttlHours: 96}]}}}
  - http: {get: /api/mem/vector, expect: {json: {entries: {length: 50}}}}
