name: A failed, forgotten or unstartable sub-agent is reported, and a failed synthesis is silent
device: {provider: [openai, anthropic]}
steps:
  - agent: {task: First, fails: true}
  - mcp: {tool: session.spawn, args: {task: First}}
  - synthesis: {expect: {sent: [{text: {contains: "has failed: job0000\n\nincomplete answer"}}]}}
  - fault: {service: poll, status: 404}
  - mcp: {tool: session.spawn, args: {task: Second}}
  - synthesis: {expect: {input: {contains: no longer knows it}}}
  - agent: {task: Third, expect: {provider: anthropic}}
  - fault: {service: responses, status: 403}
  - mcp: {tool: session.spawn, args: {task: Third}}
  - synthesis:
      llm: {refusal: No.}
      expect: {outcome: provider_failed, sent: [{text: {contains: "Done: Third"}}]}
  - mcp: {tool: session.spawn, args: {task: Guess, provider: openai, model: no-such-model}}
  - synthesis: {expect: {input: {contains: HTTP 404}}}
  - mcp: {tool: session.spawn, args: {task: Fourth, provider: mistral}, expect: {error_type: invalid_arguments}}
