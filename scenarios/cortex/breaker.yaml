name: Three like failures switch a provider off, and a pause, a reset or a reboot is the way back
requires: [virtual_time]
device: {provider: [openai, anthropic], settings: {cortexOn: true, cortexTick: 3600}}
steps:
  - fault: {service: responses, status: 403, times: 2}
  - repeat: {times: 2, steps: [turn: {say: "Forbidden {n}"}]}
  - fault: {service: responses, status: 401, times: 4}
  - repeat: {times: 2, steps: [turn: {say: "Unlike {n}", expect: {providers: [openai, anthropic]}}]}
  - turn: {say: Third, expect: {log: {contains: openai is switched off}}}
  - turn: {say: Skipped, expect: {providers: [anthropic]}}
  - mcp:
      tool: system.health
      expect:
        json: {degraded: 1, cortex: {breakers: [{component: openai, failures: 3, open: true}]}}
  - wait: 5m
  - turn: {say: One try, expect: {providers: [openai, anthropic]}}
  - turn: {say: Off again, expect: {providers: [anthropic]}}
  - wait: 5m
  - turn: {say: Back, expect: {providers: [openai], log: {contains: openai is on again}}}
  - http: {post: /api/orch, json: {cortexBreaker: 1}}
  - fault: {service: responses, status: 401, times: 2}
  - turn: {say: Trips}
  - http: {post: /api/cortex, json: {op: reset}}
  - turn: {say: Tried at once, expect: {providers: [openai, anthropic]}}
  - reboot: power
  - turn: {say: After a reboot, expect: {providers: [openai]}}
