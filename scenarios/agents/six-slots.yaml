name: Six sub-agents fit, guests get two, and a stopped one frees its slot
device: {allow: [guest]}
limits: {heap_floor: 52000}
steps:
  - agent: {task: Mine 1, takes: 10m, expect: {cancelled: true}}
  # None may end meanwhile, however slow the target is.
  - repeat: {times: 2, steps: [agent: {task: Theirs, takes: 10m}]}
  - repeat: {times: 3, steps: [agent: {task: Mine, takes: 10m}]}
  - repeat:
      times: 2
      steps: [{mcp: {tool: session.spawn, from: guest, args: {task: "Theirs {n}"}}}]
  - mcp: {tool: session.spawn, from: guest, args: {task: More}, expect: {text: {contains: 2 slots}}}
  - repeat:
      times: 4
      steps: [{http: {post: /api/sessions, form: {task: "Mine {n}"}}}]
  - turn:
      say: One more.
      llm: {reply: Sure., session_ops: [{op: spawn, task: Seventh}]}
      expect: {reply: {contains: could not start a sub-agent}}
  - mcp: {tool: session.terminate, from: guest, args: {id: job0002}, expect: {error_type: not_found}}
  - wait: 8s
  - turn:
      say: Swap them.
      llm: {reply: Swapped., session_ops: [{op: terminate, id: job0002}, {op: spawn, task: Seventh}]}
      expect: {reply: Swapped., input: {contains: all 6 slots are in use}}
  - mcp: {tool: session.list, from: guest, expect: {json: {jobs: {length: 2}}}}
  - http: {get: /api/orch, expect: {json: {jobs: {length: 6, not_contains: Mine 1}}}}
