name: Facts that are deleted while the card is out take no other fact with them
device: {memories: [red kettle, blue bicycle, green door]}
steps:
  - card: remove
  - mcp: {tool: memory.pin, args: {action: delete, id: m1}}
  - card: insert
  - mcp: {tool: memory.write, args: {content: white fence}}
  - http: {get: /api/mem/stats, expect: {json: {vectors: 3, store: sd}}}
  - reboot: power
  - http: {get: /api/mem/vector, expect: {json: {entries: [{id: m2}, {id: m3}, {id: m4}]}}}
