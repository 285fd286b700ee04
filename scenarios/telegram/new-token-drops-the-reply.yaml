name: A reply that the old bot could not send does not come from the new one
steps:
  - fault: {service: sendMessage, status: 429, retry_after: 1m}
  - mcp: {tool: session.spawn, args: {task: Dig}}
  - {wait: 55s, expect: {sent: [], log: {contains: send failed}}}
  - telegram: new_token
  - {wait: 70s, expect: {sent: []}}
  - turn: {say: New bot., llm: {reply: Here.}, expect: {replies: [Here.]}}
