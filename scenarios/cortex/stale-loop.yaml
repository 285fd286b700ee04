name: A tool loop that has gone stale must finish
requires: [virtual_time]
device: {settings: {cortexOn: true, orchLoop: true}}
steps:
  - turn:
      say: Look around.
      delay: 35s
      llm: [{tools: {name: device.status}}, {tools: {name: device.status}}, {reply: Done.}]
      expect: {reply: Done., tools: []}
  - http: {get: /api/cortex, expect: {text: {contains: branch_stale}}}
