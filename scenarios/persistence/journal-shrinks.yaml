name: The journal of facts grows with each change, and shrinks when most of it is outdated
steps:
  - mcp: {tool: memory.write, args: {content: The kettle is teal}}
  - repeat:
      times: 32
      steps:
        - mcp: {tool: memory.pin, args: {action: pin, id: m1}}
        - mcp: {tool: memory.pin, args: {action: unpin, id: m1}}
  - http: {get: /api/mem/stats, expect: {json: {dbBytes: {min: 30000}}}}
  - mcp: {tool: memory.pin, args: {action: pin, id: m1}}
  - http: {get: /api/mem/stats, expect: {json: {dbBytes: {min: 30000}}}}
  - mcp: {tool: memory.pin, args: {action: unpin, id: m1}}
  - http: {get: /api/mem/stats, expect: {json: {dbBytes: {max: 1000}}}}
  - reboot: power
  - http: {get: /api/mem/vector, expect: {json: {entries: [{content: The kettle is teal, permanent: false}]}}}
