name: A fact keeps its metadata through a correction, a new embedding and a power cut
steps:
  - mcp: {tool: memory.write, args: {content: The kettle is teal, metadata: {room: kitchen, seen: [1, 2]}}}
  - mcp: {tool: memory.update, args: {id: m1, content: The kettle is blue}}
  - http: {post: /api/mem/embedcfg, json: {dims: 64, reset: 1}}
  - mcp: {tool: memory.write, args: {content: Too much, metadata: {text: !repeat [x, 502]}}, expect: {error: true, text: {contains: longer than 512}}}
  - reboot: power
  - http:
      get: /api/mem/vector
      expect: {json: {entries: [{content: The kettle is blue, metadata: {room: kitchen, seen: [1, 2]}}]}}
