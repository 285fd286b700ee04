name: A merged fact keeps the metadata of its parts, and facts with different metadata stay apart
requires: [virtual_time]
device: {settings: {cortexOn: true}}
steps:
  - mcp: {tool: memory.write, args: {content: Ada drinks green tea every morning before work, metadata: {by: Ada}}}
  - mcp: {tool: memory.write, args: {content: Ada drinks green tea every morning before yoga}}
  - mcp: {tool: memory.write, args: {content: Bo rides his red bicycle to town on Mondays}}
  - mcp: {tool: memory.write, args: {content: Bo rides his red bicycle to town on Fridays, metadata: {by: Bo}}}
  - mcp: {tool: memory.write, args: {content: Cy keeps the spare house key under a stone, metadata: {by: Cy}}}
  - mcp: {tool: memory.write, args: {content: Cy keeps the spare house key under a mat, metadata: {by: Di}}}
  - wait: 10m
  - reboot: power
  - http:
      get: /api/mem/vector
      expect:
        json:
          entries:
            - {id: m2, metadata: {by: Ada}}
            - {id: m4, metadata: {by: Bo}}
            - {id: m5, metadata: {by: Cy}}
            - {id: m6, metadata: {by: Di}}
