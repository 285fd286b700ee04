name: Upkeep runs by itself as time passes
device:
  clock: 2026-03-02T23:30:00Z
  memories: [{content: Ordinary, importance: 0.8}, {content: Nearly spent, age: 720h}]
steps:
  - wait: 35m
    expect: {log: {contains: archived 1 expired facts}}
  - http: {get: /api/mem/vector, expect: {json: {entries: [{importance: 0.76}]}}}
