name: An Anthropic model that refuses a forced tool is asked without the force
device:
  provider: anthropic
  settings: {antModel: claude-opus-5-5}
steps:
  - turn:
      say: Hello.
      llm: {reply: Hi.}
      expect: {reply: Hi., request: {not_contains: tool_choice}}
