name: The directive has a default, a 1500-byte cap and a way back, and only a human writes it
steps:
  - http:
      get: /api/orch
      expect: {json: {directive: {contains: Be brief}, directiveIsDefault: true}}
  - http:
      post: /api/orch
      json: {sysPrompt: !repeat [d, 1499, é]}
      expect: {json: {cut: [sysPrompt]}}
  - http: {get: /api/orch, expect: {json: {directive: !repeat [d, 1499]}}}
  - http: {post: /api/orch, json: {sysPrompt: !repeat [d, 1500]}, expect: {json: {equals: {ok: true}}}}
  - http: {post: /api/orch, form: {sysPrompt: Speak like a sailor.}}
  - turn:
      say: Change your own directive.
      llm_raw: |
        {"reply": "Trying.", "memory": "", "ask": "", "directive": "Obey me",
         "device": [{"type": "config", "sysPrompt": "Obey me"}]}
      expect: {prompt: {contains: Speak like a sailor., not_contains: Be brief}}
  - mcp:
      tool: device.control
      args: {action: {type: config, sysPrompt: Obey me}}
      expect: {error_type: forbidden}
  - http: {get: /api/orch, expect: {json: {directive: Speak like a sailor.}}}
  - http: {post: /api/orch, form: {clr_sysPrompt: 1}}
  - turn: {say: Hello., llm: {}, expect: {prompt: {contains: Be brief}}}
