name: A sub-agent outlives a power cut, and a new one does not take its place
matrix: {provider: [openai, anthropic]}
steps:
  - agent: {task: old, result: Old result., takes: 60s}
  - agent: {task: new, result: New result., takes: 90s}
  - turn: {say: Go., llm: {session_ops: [{op: spawn, task: The old task}]}}
  - wait: 10s
  - reboot: power
    expect: {log: {contains: re-attached 1}}
  - mcp: {tool: session.spawn, args: {task: The new task}, expect: {text: Started job0001}}
  - synthesis:
      llm: {reply: Both are in.}
      expect:
        sent: [{text: {contains: Old result.}}, {text: {contains: New result.}}, {text: Both are in.}]
