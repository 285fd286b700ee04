name: A full store drops its least important fact, and never a permanent one
steps:
  - http: {put: /api/mem/config, json: {max_vectors: 2}}
  - mcp: {tool: memory.write, args: {content: Apples, importance: 0.1, permanent: true}}
  - mcp: {tool: memory.write, args: {content: Bread, importance: 0.9}}
  - mcp: {tool: memory.write, args: {content: Cheese, permanent: true}}
  - mcp:
      tool: memory.write
      args: {content: Dates}
      expect: {error: true, text: memory is full}
  - reboot: power
  - mcp:
      tool: memory.search
      args: {query: food}
      expect: {text: {contains: [Apples, Cheese], not_contains: [Bread, Dates]}}
