name: The host that has the model that is asked for answers
device: {provider: [openai, custom]}
steps:
  - http: {post: /chat, json: {sessionId: a, message: Hi, model: "companion:latest"}, expect: {json: {model: "companion:latest"}}}
