name: A chat near its context limit is flagged until it has room again
device: {settings: {cortexOn: true}}
steps:
  - mcp: {tool: memory.config, args: {action: update, max_context_bytes: 4096}}
  - turn: {say: Take notes., via: serial, llm: {memory: !repeat ["A note. ", 140]}}
  - turn: {say: Hi, via: serial, expect: {log: {contains: chat serial is near its context limit}}}
  - mcp: {tool: system.health, expect: {json: {degraded: 1, cortex: {warnings: [serial]}}}}
  - mcp: {tool: memory.config, args: {action: update, max_context_bytes: 32768}}
  - turn: {say: Hi again, via: serial}
  - mcp: {tool: system.health, expect: {json: {degraded: 0, cortex: {warnings: []}}}}
