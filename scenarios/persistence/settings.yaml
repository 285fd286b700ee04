name: Settings and running memory survive a power cut
steps:
  - http: {post: /api/orch, form: {sysPrompt: Sei höflich & kurz., oaiModel: gpt-5}}
  - http: {put: /api/mem/config, json: {retrieval_count: 3}}
  - turn: {say: Hello., llm: {memory: Greeted once}}
  - reboot: power
  - http: {get: /api/mem/config, expect: {json: {retrieval_count: 3}}}
  - turn:
      say: Hello again.
      llm: {}
      expect:
        request: {model: gpt-5}
        prompt: {contains: [Sei höflich & kurz., Greeted once]}
