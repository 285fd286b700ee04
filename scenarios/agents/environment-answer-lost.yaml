name: A sub-agent starts at Anthropic though the answer that made its environment was lost
device: {provider: anthropic}
steps:
  - fault: {service: environments, network: answer_lost}
  - turn: {say: Go, llm: {reply: Ok., session_ops: [{op: spawn, task: Look}]}}
  - wait: 30s
  - turn: {say: "And?", llm: {reply: x}, expect: {prompt: {matches: "job0000.*(running|done)"}}}
