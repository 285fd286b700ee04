name: Repeating a fact with metadata stores that, and repeating it without keeps it
steps:
  - mcp: {tool: memory.write, args: {content: The kettle is teal}}
  - mcp: {tool: memory.write, args: {content: The kettle is teal, metadata: {room: kitchen}}, expect: {text: Already known as m1}}
  - mcp: {tool: memory.write, args: {content: The kettle is teal, importance: 0.9}}
  - reboot: power
  - http:
      get: /api/mem/vector
      expect: {json: {entries: [{content: The kettle is teal, source: mcp, space: owner, importance: 0.9, metadata: {room: kitchen}}]}}
  - mcp: {tool: memory.search, args: {query: kettle}, expect: {text: {contains: (m1)}}}
