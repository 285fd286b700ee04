name: The default model works after its predecessor's shutdown, which is explained
requires: [current_port]
steps:
  - clock: 2026-12-20T09:00:00Z
  - turn: {say: Hello., llm: {reply: Hi.}, expect: {reply: Hi.}}
  - http: {post: /api/orch, json: {oaiModel: gpt-5-mini}}
  - turn:
      say: Hello again.
      expect: {outcome: provider_failed, reply: {contains: [will not help, was shut down on 2026-12-11]}}
