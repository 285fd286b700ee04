name: Erased flash is formatted once, and then keeps a fact
device: {flash: blank, sd: false}
boot:
  expect:
    log: {contains: "no filesystem, formatting"}
steps:
  - mcp: {tool: memory.write, args: {content: The kettle is teal}}
  - reboot: power
    expect: {log: {not_contains: formatting}}
  - http: {get: /api/mem/stats, expect: {json: {vectors: 1}}}
