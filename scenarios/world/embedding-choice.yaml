name: An empty store takes any embedding configuration, and its first fact locks it
steps:
  - http:
      post: /api/mem/embedcfg
      json: {model: text-embedding-3-large, dims: 512}
      expect: {json: {dims: 512, locked: false}}
  - mcp: {tool: memory.write, args: {content: The first fact}}
  - http: {post: /api/mem/embedcfg, json: {dims: 256}, expect: {status: 409}}
  - http: {get: /api/mem/stats, expect: {json: {embedLocked: true, embed: {dims: 512}}}}
