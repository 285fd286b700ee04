name: The digest counts a sub-agent's turns
steps:
  - agent: {task: Look, takes: 5m}
  - turn: {say: Go, llm: {reply: Ok., session_ops: [{op: spawn, task: Look}]}}
  - wait: 20s
  - turn: {say: "And?", llm: {reply: x}, expect: {prompt: {matches: "job0000.*turn"}}}
