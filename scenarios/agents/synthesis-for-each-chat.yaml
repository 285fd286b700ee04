name: A synthesis is given the results of its own chat, and no other's
device: {allow: [guest]}
steps:
  - agent: {task: Owner's first, result: Private., takes: 20s}
  - agent: {task: Owner's second, takes: 10m}
  - agent: {task: Guest's, result: Public., takes: 50s}
  - turn: {say: Go., llm: {session_ops: [{op: spawn, task: Owner's first}, {op: spawn, task: Owner's second}]}}
  - turn: {say: Go., from: guest, llm: {session_ops: [{op: spawn, task: Guest's}]}}
  - synthesis: {llm: {}, expect: {input: {contains: Public., not_contains: Private.}}}
  - mcp: {tool: session.list, expect: {json: {jobs: {length: 3}}}}
