name: The tool and the route clamp the memory config alike
steps:
  - mcp:
      tool: memory.config
      args: {action: view}
      expect:
        json: {retrieval_count: 10, relevance_threshold: 0, decay_factor: 0.95, max_context_bytes: 0}
  - mcp:
      tool: memory.config
      args:
        {action: update, retrieval_count: 101, relevance_threshold: 2, decay_factor: 2, max_context_bytes: 99999}
      expect:
        json: {retrieval_count: 100, relevance_threshold: 1, decay_factor: 1, max_context_bytes: 65536}
  - http:
      put: /api/mem/config
      form: {retrieval_count: 0, relevance_threshold: -1, decay_factor: 0.1, max_context_bytes: 9}
      expect:
        json: {retrieval_count: 1, relevance_threshold: 0, decay_factor: 0.5, max_context_bytes: 4096}
  - http: {put: /api/mem/config, form: {retrieval_count: many}, expect: {status: 400}}
