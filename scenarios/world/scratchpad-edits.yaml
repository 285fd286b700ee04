name: Each scratchpad action changes only what it names
steps:
  - mcp:
      tool: memory.scratchpad
      args: {action: replace, tier: short, items: [" a ", " ", "b\r\nc"]}
      expect: {json: {active: "", short: [a, b  c], mid: [], long: []}}
  - mcp:
      tool: memory.scratchpad
      args: {action: add, tier: long, text: d}
      expect: {json: {active: "", short: [a, b  c], mid: [], long: [d]}}
  - mcp:
      tool: memory.scratchpad
      args: {action: add, tier: long, text: " "}
      expect: {error_type: invalid_arguments, text: "text is blank, or the tier is full"}
  - http:
      post: /api/mem/scratchpad
      form: {action: set_active, text: now}
      expect: {json: {ok: true, active: now, short: [a, b  c], mid: [], long: [d]}}
  - mcp:
      tool: memory.scratchpad
      args: {action: clear, tier: short, items: [x]}
      expect: {json: {active: now, short: [], mid: [], long: [d]}}
  - mcp: {tool: memory.scratchpad, args: {action: clear}, expect: {json: {active: "", short: [], mid: [], long: []}}}
