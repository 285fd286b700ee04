name: Stats that are read while upkeep runs count the same facts on both targets
requires: [virtual_time]
steps:
  - turn:
      say: Note this, then restart.
      llm: {reply: Done., mem_write: [{content: A trifle, importance: 0}], device: [{type: reboot}]}
  # Upkeep is archiving the fact just now, so only `diff` can judge the counts.
  - http: {get: /api/mem/stats}
  - wait: 1s
  - http: {get: /api/mem/stats, expect: {json: {vectors: 0, archived: 1}}}
