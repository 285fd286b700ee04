name: Each embedding provider starts from its own model and size
steps:
  - http:
      post: /api/mem/embedcfg
      json: {provider: mistral, dims: 64}
      expect:
        json:
          provider: mistral
          model: mistral-embed
          dims: 1024
          locked: false
          vectors: 0
          reembed: {running: false, done: 0, total: 0, problem: ""}
  - http: {get: /health, expect: {json: {embeddingService: "https://api.mistral.ai"}}}
  - http:
      post: /api/mem/embedcfg
      json: {provider: openai}
      expect:
        json:
          provider: openai
          model: text-embedding-3-small
          dims: 256
          locked: false
          vectors: 0
          reembed: {running: false, done: 0, total: 0, problem: ""}
  - http:
      post: /api/mem/embedcfg
      json: {model: text-embedding-3-large}
      expect:
        json:
          provider: openai
          model: text-embedding-3-large
          dims: 256
          locked: false
          vectors: 0
          reembed: {running: false, done: 0, total: 0, problem: ""}
  - reboot: power
  - http:
      get: /api/mem/embedcfg
      expect:
        json:
          provider: openai
          model: text-embedding-3-large
          dims: 256
          locked: false
          vectors: 0
          reembed: {running: false, done: 0, total: 0, problem: ""}
