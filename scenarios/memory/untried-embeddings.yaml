name: A model of unknown size is refused when it cannot be tried
steps:
  - http: {post: /api/orch, json: {clr_mistKey: 1}}
  - http: {post: /api/mem/embedcfg, json: {provider: mistral, model: other-embed}, expect: {status: 502, text: {contains: no API key}}}
  - http: {post: /api/mem/embedcfg, json: {provider: mistral}, expect: {json: {provider: mistral, dims: 1024}}}
