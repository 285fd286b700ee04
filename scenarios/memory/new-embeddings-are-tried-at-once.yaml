name: A new embedding configuration is tried although the old one was switched off
device: {settings: {cortexOn: true, cortexBreaker: 1}}
steps:
  - fault: {service: embeddings, status: 400}
  - mcp: {tool: memory.write, args: {content: The kettle is teal}, expect: {error_type: failed}}
  - http: {post: /api/mem/embedcfg, json: {dims: 64}, expect: {json: {dims: 64}}}
  - mcp: {tool: memory.write, args: {content: The kettle is teal}, expect: {text: Stored as m1}}
