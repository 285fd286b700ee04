name: The digest has the tokens of a sub-agent at Anthropic
device: {provider: anthropic}
steps:
  - turn: {say: Go, llm: {reply: Ok., session_ops: [{op: spawn, task: Look}]}}
  - wait: 2m
  - turn: {say: "And?", llm: {reply: x}, expect: {prompt: {matches: "job0000.*done.*tokens"}}}
