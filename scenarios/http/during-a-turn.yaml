name: During a turn reads are answered, and a write waits or gets 503
steps:
  - turn:
      say: Take your time.
      delay: 36s
      llm: {reply: Finished.}
      during:
        - {when: provider_asked, http: {get: /api/mem/stats, expect: {json: {episodicMsgs: 1}}}}
        - {when: provider_asked, at: 1s, http: {post: /api/orch, json: {oaiModel: gpt-5}, expect: {status: 503}}}
        - {when: provider_asked, at: 25s, http: {post: /api/orch, json: {sysPrompt: In time.}}}
  - http:
      get: /api/orch
      expect: {json: {directive: In time., providers: {openai: {model: gpt-6.1-terra}}}}
