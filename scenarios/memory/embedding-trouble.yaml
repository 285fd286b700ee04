name: A model that does not exist is refused, and a stuck re-embedding says why
steps:
  - http: {post: /api/mem/embedcfg, json: {model: nonesuch}, expect: {status: 502, json: {error: {contains: does not exist}}}}
  - mcp: {tool: memory.write, args: {content: The kettle is teal}}
  - mcp: {tool: memory.write, args: {content: The door is red}}
  - fault: {service: embeddings, status: 500, message: Down for now.}
  - http: {post: /api/orch, json: {clr_oaiKey: 1}}
  - http: {get: "/api/mem/vector?query=door", expect: {json: {total: 0, unsearched: 2}}}
  - http: {get: /api/mem/embedcfg, expect: {json: {reembed: {running: true, done: 0, problem: "HTTP 500: Down for now."}}}}
  - wait: 95s
  - http: {get: "/api/mem/vector?query=door", expect: {json: {total: 2, unsearched: 0}}}
  - http: {get: /api/mem/embedcfg, expect: {json: {reembed: {running: false, problem: ""}}}}
