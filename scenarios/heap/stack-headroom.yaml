name: No task comes near the end of its stack
limits:
  stack_headroom: 2 KB
steps:
  - turn: {say: Remember the milk., llm: {mem_write: [{content: Buy milk}]}}
  - mcp: {tool: memory.search, args: {query: milk}, expect: {text: {contains: Buy milk}}}
  - serial: {send: "PROMPT?", expect: {contains: PROMPT END}}
