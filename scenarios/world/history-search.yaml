name: History is searched by words, session, kind, day and age, a page at a time
device:
  history: {days: 3, messages_per_day: 4}
steps:
  - turn: {say: The Zebra Crossing is new., via: serial, llm: {reply: Good to know.}}
  - mcp:
      tool: memory.episodic
      args: {text: crossing ZEBRA}
      expect: {json: {messages: [{session: serial, role: user, kind: message}], olderExists: false}}
  - mcp: {tool: memory.episodic, args: {since_hours: 1}, expect: {json: {total: 2}}}
  - mcp: {tool: memory.episodic, args: {before_hours: 72}, expect: {json: {total: 2}}}
  - http:
      get: /api/mem/blob?day=2026-02-28&kind=message&limit=3
      expect:
        json:
          messages: [{id: 8, channel: telegram}, {id: 7}, {id: 6, time: "2026-02-28T06:00Z"}]
          olderExists: true
          nextBefore: "c:20260228:116"
  - http:
      get: /api/mem/episodic?day=2026-02-28&before=c:20260228:116
      expect: {json: {messages: [{id: 5}], olderExists: false}}
  - http: {get: /api/mem/episodic?before=yesterday, expect: {status: 400}}
  - http:
      get: /api/sessions
      expect: {json: {sessions: [{id: serial, messages: 2}, {channel: telegram, messages: 12}]}}
  - http: {get: /api/sessions?id=serial, expect: {json: {messages: [{text: Good to know.}, {role: user}]}}}
  - http: {post: /api/sessions, expect: {status: 400}}
