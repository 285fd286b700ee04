name: The scratchpad tool and route edit the one scratchpad, within its caps
steps:
  - mcp:
      tool: memory.scratchpad
      args: {action: set_active, text: !repeat [a, 241]}
      expect: {json: {active: {length: 240}}}
  - mcp:
      tool: memory.scratchpad
      args: {action: replace, tier: mid, items: [!repeat [é, 81], b, c, d, e, f, g, h, i]}
      expect: {json: {mid: [{length: 80}, b, c, d, e, f, g, h]}}
  - mcp:
      tool: memory.scratchpad
      args: {action: add, tier: mid, text: One too many}
      expect: {error_type: invalid_arguments, text: {contains: full}}
  - mcp: {tool: memory.scratchpad, args: {action: add, text: Where?}, expect: {text: tier is required}}
  - http: {post: /api/mem/scratchpad, form: {action: add, tier: long, text: Learn Basque}}
  - mcp: {tool: memory.scratchpad, args: {action: clear, tier: mid}}
  - mcp: {tool: memory.scratchpad, args: {action: view}, expect: {json: {mid: [], long: [Learn Basque]}}}
  - turn:
      say: Hello.
      llm: {}
      expect: {prompt: {contains: "- (long) Learn Basque\nTo change it, return `scratchpad`"}}
  - http:
      post: /api/mem/scratchpad
      json: {action: clear}
      expect: {json: {ok: true, active: "", long: []}}
  - http: {post: /api/mem/scratchpad, json: {action: shred}, expect: {status: 400}}
