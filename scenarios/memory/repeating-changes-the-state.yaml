name: Repeating a fact can give it a type, a pin or a creator, and takes none away
steps:
  - mcp: {tool: memory.write, args: {content: The kettle is teal, type: preference}}
  - mcp: {tool: memory.write, args: {content: The kettle is teal}, expect: {text: Already known as m1}}
  - http: {get: /api/mem/vector, expect: {json: {entries: [{type: preference, permanent: false, creator: false}]}}}
  - mcp: {tool: memory.write, args: {content: The kettle is teal, type: decision}}
  - http: {get: /api/mem/vector, expect: {json: {entries: [{type: decision}]}}}
  - mcp: {tool: memory.write, args: {content: The kettle is teal, permanent: true}}
  - http: {get: /api/mem/vector, expect: {json: {entries: [{type: decision, permanent: true, creator: false}]}}}
  - http: {post: /api/mem/vector, json: {op: add, content: The kettle is teal}}
  - reboot: power
  - http: {get: /api/mem/vector, expect: {json: {entries: [{type: decision, permanent: true, creator: true}]}}}
