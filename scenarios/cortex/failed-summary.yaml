name: A summary that fails flags its chat and leaves a signal, but only while the cortex is on
device: {settings: {cortexTick: 3600}}
steps:
  - turn: {say: !repeat [a, 900], via: web, llm: {reply: !repeat [b, 900]}}
  - turn: {say: !repeat [c, 900], via: web, llm: {reply: !repeat [d, 900]}, summary: " "}
  - wait: 5s
  - http: {post: /api/orch, json: {cortexOn: true}}
  - mcp: {tool: system.health, expect: {json: {cortex: {warnings: []}}}}
  - turn: {say: Again., via: web, summary: " "}
  - wait: 5s
  - mcp: {tool: system.health, expect: {json: {cortex: {warnings: [web]}}}}
  - http: {get: /api/cortex, expect: {json: {signals: {contains: {kind: context_warning, subject: web}}}}}
