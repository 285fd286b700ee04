name: Repeating a fact raises its importance instead of storing it twice
steps:
  - mcp:
      tool: memory.write
      args: {content: The plants need water on Sunday, importance: 0.4}
      expect: {text: Stored as m1}
  - mcp:
      tool: memory.write
      args: {content: "the plants need water on sunday!", importance: 0.9}
      expect: {text: Already known as m1}
  - mcp: {tool: memory.write, args: {content: The plants need water on Sunday, importance: 0.1}}
  - reboot: power
  - mcp:
      tool: memory.search
      args: {query: plants}
      expect: {text: "- [90%] The plants need water on Sunday (m1)"}
  - mcp:
      tool: memory.write
      args: {content: The plants need water on Friday}
      expect: {text: Stored as m2}
