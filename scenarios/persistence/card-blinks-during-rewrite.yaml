name: A card that drops out during the daily rewrite loses no fact
device:
  memories: [The kettle is teal, The key is under the pot, Anna likes plums]
steps:
  - wait: 1s
  - serial: {send: "CLOCK 1772600000", expect: {contains: CLOCK}}
  # The old file has been removed by now, and its replacement not yet renamed.
  - wait: 25ms
  - card: remove
  - wait: 1s
    expect: {log: {contains: cannot write /mem/vectors.jsonl}}
  - card: insert
  - mcp: {tool: memory.write, args: {content: A fourth and different thing}}
  - reboot: power
  - http: {get: /api/mem/stats, expect: {json: {vectors: 4}}}
