name: What the budget leaves out is a section of its own
steps:
  - http: {put: /api/mem/config, json: {max_context_bytes: 4096}}
  - http: {post: /api/orch, json: {sysPrompt: !repeat [d, 1500]}}
  - turn: {say: a, via: serial, llm: {reply: b, memory: !repeat [m, 1200]}}
  - turn: {say: c, via: serial, expect: {prompt: {matches: '(?s)## OMITTED.* \w+, \w+[\w, ]*$'}}}
  - http:
      get: /api/mem/working
      expect:
        json:
          budget: 4096
          bytes: {min: 3500, max: 4096}
          tokens: {min: 875, max: 1024}
          preview: false
          omitted: {contains: explainer}
          sections:
            contains:
              - {name: omitted, text: {matches: '^## OMITTED'}}
              - {name: sessions, bytes: 25, tokens: 7}
