name: A tool loop that ends in time leaves no signal of staleness
device: {settings: {cortexOn: true, orchLoop: true}}
steps:
  - turn: {say: Look around., llm: [{tools: {name: device.status}}, {reply: Done.}]}
  - http: {get: /api/cortex, expect: {text: {contains: turn_completed, not_contains: branch_stale}}}
