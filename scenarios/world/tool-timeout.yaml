name: A tool that outlasts its timeout fails as a timeout and stores nothing
steps:
  - fault: {service: embeddings, delay: 12s}
  - mcp: {tool: memory.write, args: {content: Just in time}}
  - fault: {service: embeddings, delay: 16s}
  - mcp: {tool: memory.write, args: {content: Too late}, expect: {error_type: timeout}}
  - http: {get: /api/mem/stats, expect: {json: {vectors: 1}}}
