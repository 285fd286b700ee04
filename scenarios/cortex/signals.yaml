name: The signal window rolls, and a trouble that repeats becomes one observation
requires: [virtual_time]
device: {settings: {cortexOn: true, cortexBreaker: 100}}
steps:
  - fault: {service: provider, status: 403, times: 3}
  - repeat: {times: 2, steps: [turn: {say: "Fail {n}", expect: {outcome: provider_failed}}]}
  - wait: 1m
  - http: {get: /api/mem/stats, expect: {json: {vectors: 0}}}
  - turn: {say: Fail again, via: serial, expect: {outcome: provider_failed}}
  - http:
      get: /api/cortex
      expect: {json: {signalCount: 6}, text: {contains: '"signals":[{"kind":"turn_failed","subject":"serial"'}}
  - wait: 2m
  - repeat: {times: 101, steps: [mcp: {tool: memory.write, args: {content: Tea}}]}
  - http: {get: /api/cortex, expect: {json: {signals: {length: 100}}, text: {not_contains: turn_failed}}}
  - reboot: power
  - bulletin: {expect: {input: {matches: '## Observations\n- Calls keep failing to: openai$'}}}
  - http: {get: /api/cortex, expect: {json: {signals: []}}}
