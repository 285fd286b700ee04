name: With no space on flash the device still answers, and says what it could not save
skip_sweeps: a device with nowhere to write keeps its facts only until the next reset
device: {flash: full, sd: false}
boot:
  expect:
    log: {contains: new facts last until the next reset, not_contains: formatting}
steps:
  - turn:
      say: My kettle is teal.
      llm: {reply: Noted., memory: We spoke of kettles, mem_write: [{content: The kettle is teal}]}
      expect: {reply: {contains: [Noted., could not save]}}
  - reboot: power
  - http: {get: /api/mem/stats, expect: {json: {vectors: 0}}}
