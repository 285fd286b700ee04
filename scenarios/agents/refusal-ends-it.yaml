name: A sub-agent that a custom host refuses is not handed to the next provider
device: {provider: [custom, openai]}
requires: [virtual_time]
services:
  llm.example:
    - post: /v1/chat/completions
      request: {messages: {contains: "[TASK]"}}
      json: {choices: [{finish_reason: content_filter, message: {content: null}}]}
steps:
  - mcp: {tool: session.spawn, args: {task: Something odd}}
  - {wait: 1m, expect: {sent: {contains: the model refused}}}
  - mcp: {tool: session.list, expect: {json: {jobs: [{backend: custom, state: error}]}}}
