name: mbedTLS in PSRAM works on the same low heap
device:
  free_heap: 30000
  options: {turn_floor: 12000}
steps:
  - turn:
      say: Hello?
      via: serial
      llm: {reply: Hello.}
      expect: {reply: Hello., log: {not_contains: "-0x7F00"}}
