name: A sub-agent of which there is no news is stopped, also after a reboot, and a slow one is not
requires: [virtual_time]
device: {settings: {cortexOn: true, cortexBreaker: 1}}
steps:
  - agent: {task: Slow, takes: 10m, expect: {cancelled: false}}
  - mcp: {tool: session.spawn, args: {task: Slow}}
  - synthesis: {expect: {input: {contains: done}}}
  - agent: {task: Silent, takes: 5h, expect: {cancelled: true}}
  - fault: {service: poll, status: 500, times: 100}
  - mcp: {tool: session.spawn, args: {task: Silent}}
  - wait: 1m
  - reboot: power
  - wait: 4m
    expect: {log: {not_contains: job0001 error}}
  - synthesis: {expect: {input: {contains: there was no news of it}}}
  - mcp: {tool: session.spawn, args: {task: Next}, expect: {text: {contains: switched off}}}
