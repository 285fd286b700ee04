name: A custom host embeds, at its own size
device: {provider: custom, memories: [The kettle is teal]}
steps:
  - http: {post: /api/mem/embedcfg, json: {provider: custom, reset: 1}, expect: {status: 400, json: {error: model is required}}}
  - http:
      post: /api/mem/embedcfg
      json: {provider: custom, model: "minilm:v2", reset: 1}
      expect: {json: {provider: custom, model: "minilm:v2", dims: 384}}
  - http: {post: /api/orch, json: {clr_oaiKey: 1, clr_mistKey: 1}}
  - mcp: {tool: memory.write, args: {content: The door is red}}
  - reboot: power
  - turn: {say: The kettle and the door?, expect: {prompt: {contains: [kettle is teal, door is red]}}}
  - http: {get: /health, expect: {json: {embeddingService: "https://llm.example"}}}
