name: A sub-agent whose start met two resets fails with that reason
steps:
  - fault: {service: responses, network: stalled, times: 2}
  - mcp: {tool: session.spawn, args: {task: Dig}}
  - wait: 10s
  - reboot: power
  - wait: 10s
  - reboot: power
  - wait: 10s
  - http: {get: /api/sessions, expect: {json: {jobs: [{state: error}]}}}
  - http:
      get: /api/sessions?id=job0000
      expect: {json: {messages: [{text: the device restarted twice while starting it}, {text: "[TASK]\nDig"}]}}
