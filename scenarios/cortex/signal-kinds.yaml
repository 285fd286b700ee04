name: Each kind of event leaves its signal
device: {settings: {cortexOn: true, cortexTick: 3600}}
requires: [virtual_time]
steps:
  - turn: {say: a, via: serial, llm: {reply: b, mem_write: [{content: The kettle is teal}]}}
  - chat: {say: c}
  - mcp: {tool: device.control, args: {action: {type: odd}}, expect: {error_type: failed}}
  - agent: {task: fails, fails: true}
  - mcp: {tool: session.spawn, args: {task: fails, name: bad}}
  - wait: 2m
  - mcp: {tool: session.spawn, args: {task: works, name: good}}
  - wait: 2m
  - turn: {say: d, via: serial, llm_raw: "[]", expect: {outcome: bad_turn}}
  - http:
      get: /api/cortex
      expect:
        json:
          bulletin: A bulletin on 1 facts.
          settings:
            cortexOn: true
            cortexTick: 3600
            cortexInterval: 3600
            cortexWords: 500
            cortexHung: 300
            cortexStale: 60
            cortexBreaker: 3
          lastBulletin: ok
          breakers: []
          warnings: []
          signalCount: 12
          signals:
            - {kind: turn_failed, subject: serial}
            - {kind: turn_completed, subject: "5000000001"}
            - {kind: worker_completed, subject: good}
            - {kind: worker_started, subject: good}
            - {kind: turn_completed, subject: "5000000001"}
            - {kind: call_failed, subject: sub-agents}
            - {kind: worker_failed, subject: bad}
            - {kind: worker_started, subject: bad}
            - {kind: tool_failed, subject: device.control}
            - {kind: chat_completed, subject: ""}
            - {kind: turn_completed, subject: serial}
            - {kind: memory_saved, subject: owner}
