name: The owner and a guest can know the same fact, and de-duplicating keeps both
device: {allow: [guest]}
steps:
  - mcp: {tool: memory.write, args: {content: The kettle is teal}}
  - mcp: {tool: memory.write, from: guest, args: {content: The kettle is teal}, expect: {text: Stored as m2}}
  - http: {post: /api/mem/vector/dedupe, expect: {json: {affected: 0, total: 2}}}
