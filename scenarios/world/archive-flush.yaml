name: Flushing empties the archive for good, and the archive lists its newest facts first
device: {memories: [{content: first, age: 40d}, {content: second, age: 40d}, {content: third, age: 40d}]}
steps:
  - clock: +1h
  - mcp: {tool: memory.archive, args: {action: list, n_results: 2}, expect: {text: "- [50%] third (m3)\n- [50%] second (m2)"}}
  - http: {post: /api/mem/archive, json: {id: m1}, expect: {json: {ok: true, affected: 1, total: 1}}}
  - http: {get: /api/mem/embedcfg, expect: {json: {vectors: 1, reembed: {done: 3, total: 3}}}}
  - mcp: {tool: memory.write, args: {content: fourth}, expect: {text: Stored as m4}}
  - http: {post: /api/mem/vector, json: {op: flush, confirm: DELETE}, expect: {json: {ok: true, affected: 2, total: 0}}}
  - reboot: power
  - http: {get: /api/mem/stats, expect: {json: {vectors: 0, archived: 0, embedLocked: false, dbBytes: 14}}}
  - mcp: {tool: memory.write, args: {content: fifth}, expect: {text: Stored as m5}}
