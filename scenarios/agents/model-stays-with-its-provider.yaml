name: A sub-agent that falls to the next provider takes that one's model
device: {provider: [openai, anthropic], settings: {antModel: claude-sonnet-5}}
steps:
  - fault: {service: responses, status: 401}
  - agent: {expect: {provider: anthropic}}
  - mcp: {tool: session.spawn, args: {task: Dig, model: gpt-4.1}}
  - wait: 15s
  - turn: {say: How is it going?, expect: {prompt: {contains: running on anthropic/claude-sonnet-5}}}
