name: A message that is answered again after a power cut starts its sub-agent only once
steps:
  - fault: {service: sendMessage, network: stalled}
  - turn:
      say: Look into it.
      llm: {reply: On it., session_ops: [{op: spawn, task: Find a plumber}]}
      during: [{when: provider_asked, at: 3s, reboot: power}]
      expect: {calls: 2, reply: On it.}
  - mcp: {tool: session.list, expect: {json: {jobs: {length: 1}}}}
  - mcp: {tool: session.spawn, args: {task: Find a plumber, name: second}, expect: {text: Started job0001}}
