name: A model that refuses a temperature is asked without one from then on
device: {settings: {antModel: claude-sonnet-5}}
matrix: {provider: [openai, anthropic]}
steps:
  - http: {post: /chat/stream, json: {sessionId: a, message: Hi, temperature: 0.2}, expect: {text: {contains: '"done":true'}}}
    expect: {log: {contains: asking without a temperature}}
  - http: {post: /chat, json: {sessionId: a, message: Again, temperature: 0.2}, expect: {json: {response: Again}}}
    expect: {log: {not_contains: HTTP 400}}
