name: Flashing erases NVS and keeps the files
steps:
  - turn:
      say: Keep this.
      llm: {mem_write: [{content: The meter is in the cellar}], scratchpad: {short: [Read the meter]}}
  - reboot: flash
  - http: {get: /api/orch, expect: {json: {hasTg: false, providers: {openai: {hasKey: false}}}}}
  - http: {get: /api/mem/stats, expect: {json: {vectors: 1, scratchItems: 0}}}
  - http: {post: /mcp, json: {jsonrpc: "2.0", id: 1, method: ping}, expect: {status: 403}}
  - turn: {say: Hello?, via: serial, expect: {outcome: no_key, reply: {contains: no API key}}}
  # A scripted turn needs the keys, so the harness enters them again first.
  - turn: {say: Where is the meter?, llm: {}, expect: {prompt: {contains: in the cellar}}}
