name: A success clears a provider's failures
device: {settings: {cortexOn: true, cortexTick: 3600}}
steps:
  - fault: {service: responses, status: 401}
  - turn: {say: Fails., expect: {outcome: provider_failed}}
  - mcp: {tool: system.health, expect: {json: {cortex: {breakers: [{component: openai, problem: HTTP 401, failures: 1, open: false}]}}}}
  - turn: {say: Works., expect: {log: {not_contains: is on again}}}
  - mcp: {tool: system.health, expect: {json: {cortex: {breakers: []}}}}
