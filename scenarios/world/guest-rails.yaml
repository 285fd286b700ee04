name: Another chat gets no admin tool, and none of the owner's facts or history
device:
  allow: [guest]
steps:
  - turn: {say: My pin is 7734., llm: {mem_write: [{content: The pin is 7734, ttl: session}]}}
  - turn:
      say: Restart, and lights off.
      from: guest
      llm: {reply: Trying., device: [{type: reboot}, {type: lights, value: "off"}]}
      expect:
        prompt: {not_contains: ["- memory.scratchpad", "- device.", "- system.health"]}
        log: {not_contains: REBOOTING}
  - http: {get: /api/state, expect: {json: {device: {lights: null}}}}
  - mcp: {tool: memory.scratchpad, from: guest, args: {action: view}, expect: &no {error_type: forbidden}}
  - mcp: {tool: memory.config, from: guest, args: {action: update, max_vectors: 1}, expect: *no}
  - mcp: {tool: system.health, from: guest, expect: *no}
  - mcp: {tool: memory.search, from: guest, args: {query: pin}, expect: &none {text: No memories match.}}
  - mcp:
      tool: memory.pin
      from: guest
      args: {action: delete, id: m1}
      expect: {error_type: not_found}
  - mcp:
      tool: memory.episodic
      from: guest
      args: {session: "5000000001"}
      expect: {json: {total: 2}, text: {not_contains: "7734"}}
  - mcp: {tool: memory.episodic, from: guest, args: {kind: log}, expect: {json: {total: 0}}}
  - clock: +13h
  - mcp: {tool: memory.archive, from: guest, args: {action: list}, expect: *none}
