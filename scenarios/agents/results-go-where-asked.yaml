name: A sub-agent reports on the web chat only when it was started there
steps:
  - turn: {say: From Telegram., llm: {session_ops: [{op: spawn, task: Dig}]}}
  - synthesis: {llm: {reply: Dug.}, expect: {reply: Dug.}}
  - http: {get: /api/chat, expect: {json: {reply: ""}}}
  - turn: {say: From the web., via: web, llm: {reply: On it., session_ops: [{op: spawn, task: Fill}]}}
  - {wait: 1m, expect: {sent: []}}
  - http: {get: /api/chat, expect: {json: {reply: {contains: "Done: Fill"}}}}
