name: A history search keeps to its hours, its session and its limit
device: {allow: [Ada], clock: unset}
steps:
  - mcp: {tool: memory.episodic, args: {since_hours: 1}, expect: {error_type: failed, text: the date is not known yet}}
  - mcp: {tool: memory.episodic, args: {before_hours: 1}, expect: {error_type: failed, text: the date is not known yet}}
  - clock: 2026-03-02T09:10:00Z
  - turn: {say: early, via: serial, llm: {reply: one}}
  - clock: 2026-03-02T12:10:00Z
  - turn: {say: late, via: web, llm: {reply: two}}
  - turn: {say: guest, from: Ada, llm: {reply: three}}
  - http: {get: "/api/mem/episodic?kind=message&sinceh=492348", expect: {json: {total: 4}}}
  - http: {get: "/api/mem/episodic?kind=message&beforeh=492348", expect: {json: {messages: [{text: one}, {text: early}]}}}
  - http: {get: "/api/mem/episodic?kind=message&beforeh=492345", expect: {json: {total: 0}}}
  - http: {get: "/api/mem/episodic?kind=message&day=2026-03-02&limit=0", expect: {json: {total: 1, olderExists: true}}}
  - http: {get: "/api/mem/episodic?day=2026-03-01", expect: {json: {total: 0}}}
  - http: {get: "/api/mem/episodic?day=2026-03-03", expect: {json: {total: 0}}}
  - http: {get: "/api/mem/blob?session=web", expect: {json: {messages: [{text: two}, {text: late}]}}}
  - http: {get: "/api/sessions?id=serial", expect: {json: {total: 2}}}
  - mcp: {tool: memory.episodic, args: {since_hours: 2}, expect: {json: {total: 4}}}
  - mcp: {tool: memory.episodic, args: {since_hours: 4}, expect: {json: {total: 6}}}
  - mcp: {tool: memory.episodic, args: {before_hours: 2}, expect: {json: {messages: [{text: one}, {text: early}]}}}
  - mcp: {tool: memory.episodic, args: {before_hours: 4}, expect: {json: {total: 0}}}
  - mcp: {tool: memory.episodic, args: {session: web}, from: Ada, expect: {json: {messages: [{text: three}, {text: guest}]}}}
  - mcp: {tool: memory.episodic, args: {before: x}, expect: {error_type: invalid_arguments, text: before is not a cursor}}
