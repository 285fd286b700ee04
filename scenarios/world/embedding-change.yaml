name: Changing the embeddings needs confirmation, then re-embeds across a power cut
requires: [virtual_time]
device:
  memories: [Owls hunt at night, Bread needs yeast, Tides follow the moon, Ink fades in sunlight]
steps:
  - http:
      get: /api/mem/embedcfg
      expect: {json: {provider: openai, model: text-embedding-3-small, dims: 256, locked: true}}
  - http:
      post: /api/mem/embedcfg
      form: {dims: 128}
      expect: {status: 409, json: {error: {contains: wipes every vector}}}
  - http: {post: /api/mem/embedcfg, form: {dims: 9, reset: 1}, expect: {status: 400}}
  - fault: {service: embeddings, status: 404}
  - http: {post: /api/mem/embedcfg, form: {dims: 128, reset: 1}, expect: {status: 502}}
  - http:
      post: /api/mem/embedcfg
      form: {dims: 128, reset: 1}
      expect: {json: {dims: 128, reembed: {running: true, done: 0, total: 4}}}
  - wait: 1500ms
  # An outage pauses it, so that the half-way state can be looked at.
  - fault: {service: embeddings, status: 500}
  - reboot: power
  - wait: 5s
  - http: {get: /api/mem/embedcfg, expect: {json: {reembed: {running: true, done: 1}}}}
  - mcp:
      tool: memory.search
      args: {query: tides moon}
      expect: {text: {contains: Owls, not_contains: Tides}}
  - wait: 110s
  - http: {get: /api/mem/embedcfg, expect: {json: {vectors: 4, reembed: {running: false, done: 4}}}}
  - mcp: {tool: memory.search, args: {query: tides moon, n_results: 1}, expect: {text: {contains: Tides}}}
