name: The cortex is off until the owner switches it on, and its settings are checked
device: {memories: [The kettle is teal]}
steps:
  - turn: {say: Hi, expect: {prompt: {not_contains: Memory Context}, log: {not_contains: "cortex:"}}}
  - http:
      get: /api/cortex
      expect:
        json:
          signals: []
          settings:
            cortexOn: false
            cortexTick: 30
            cortexInterval: 3600
            cortexWords: 500
            cortexHung: 300
            cortexStale: 60
            cortexBreaker: 3
  - http: {post: /api/orch, json: {cortexTick: 4}, expect: {status: 400, text: {contains: from 5 to 3600}}}
  - http: {post: /api/orch, json: {cortexTick: 3601}, expect: {status: 400}}
  # Both ends belong to the range.
  - http: {post: /api/orch, json: {cortexTick: 3600}}
  - http: {post: /api/orch, json: {cortexTick: 5}}
  - http: {post: /api/orch, json: {cortexOn: true, cortexWords: 50}}
  - serial: {expect: {contains: bulletin outcome=ok}}
  - turn: {say: Hi, expect: {prompt: {contains: "## Memory Context\nA bulletin on 1 facts."}}}
  - mcp:
      tool: system.health
      expect: {json: {cortex: {lastBulletin: ok, settings: {cortexWords: 50}}, degraded: 0}}
  - http: {post: /api/orch, json: {cortexOn: false}}
  - turn: {say: Hi, expect: {prompt: {not_contains: Memory Context}}}
