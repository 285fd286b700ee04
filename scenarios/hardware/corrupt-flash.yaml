name: A filesystem that cannot be mounted is replaced, and the keys in NVS survive
device: {flash: corrupt, sd: false}
boot:
  expect:
    log: {contains: "no filesystem, formatting"}
steps:
  - turn:
      say: My kettle is teal.
      llm: {reply: Noted., mem_write: [{content: The kettle is teal}]}
      expect: {reply: Noted.}
  - reboot: power
    expect: {log: {not_contains: formatting}}
  - http: {get: /api/mem/stats, expect: {json: {vectors: 1}}}
