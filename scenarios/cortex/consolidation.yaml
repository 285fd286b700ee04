name: Overlapping memories are merged without losing a word, and others are left alone
requires: [virtual_time]
device: {allow: [guest], settings: {cortexOn: true}}
steps:
  - mcp: {tool: memory.write, args: {content: Ada drinks green tea every morning before work, importance: 0.9}}
  - mcp: {tool: memory.write, args: {content: Ada drinks green tea every morning before yoga}}
  - mcp: {tool: memory.write, args: {content: Ada drinks green tea every morning before chess, permanent: true}}
  - mcp: {tool: memory.write, args: {content: Ada drinks green tea every morning before dawn, type: goal}}
  - mcp: {tool: memory.write, from: guest, args: {content: Ada drinks green tea every morning before lunch}}
  - mcp: {tool: memory.write, args: {content: The boiler was serviced}}
  - wait: 3m
    expect: {log: {contains: merged m1 into m2}}
  - reboot: power
  - wait: 2m
    expect: {log: {not_contains: merged}}
  - http: {get: /api/mem/stats, expect: {json: {vectors: 5}}}
  - turn:
      say: When does Ada drink tea?
      expect: {prompt: {contains: "[90%] Ada drinks green tea every morning before work; Ada drinks green tea every morning before yoga"}}
