name: A full card loses nothing
steps:
  - mcp: {tool: memory.write, args: {content: Before it filled}}
  - card: fill
  - turn:
      say: Keep this too.
      llm: {reply: Kept., mem_write: [{content: After it filled}]}
      expect: {reply: Kept., log: {contains: cannot write /mem/vectors.jsonl}}
  - mcp: {tool: memory.pin, args: {action: delete, id: m1}}
  - reboot: power
  - http: {get: /api/mem/vector, expect: {json: {entries: [{content: After it filled}]}}}
  - http: {get: /api/mem/stats, expect: {json: {episodicMsgs: 2, store: flash}}}
  - card: free
  - mcp: {tool: memory.write, args: {content: Room again}}
  - card: remove
  - reboot: power
  # Nothing is left on flash.
  - http: {get: /api/mem/stats, expect: {json: {vectors: 0, episodicMsgs: 0}}}
  - card: insert
  - reboot: power
  - http: {get: /api/mem/stats, expect: {json: {vectors: 2, episodicMsgs: 2}}}
