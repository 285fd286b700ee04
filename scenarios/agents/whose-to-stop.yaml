name: The owner may stop anyone's sub-agent, and a guest only their own
device: {allow: [guest]}
steps:
  - agent: {task: Mine, takes: 20m, expect: {cancelled: true}}
  - agent: {task: Theirs, takes: 20m, expect: {cancelled: true}}
  - turn: {say: Start mine., llm: {session_ops: [{op: spawn, task: Mine}]}}
  - mcp: {tool: session.spawn, from: guest, args: {task: Theirs}}
  - wait: 10s
  - mcp: {tool: session.terminate, from: guest, args: {id: job0000}, expect: {error_type: not_found}}
  - mcp: {tool: session.terminate, args: {id: job0001}, expect: {text: Stopped job0001}}
  - turn:
      say: Stop mine.
      llm: {session_ops: [{op: terminate, id: job0000}]}
      expect: {input: {contains: "spawn \"Mine\":\nStarted job0000"}}
  - turn: {say: Has it stopped?, expect: {input: {contains: "terminate \"job0000\":\nStopped job0000"}}}
