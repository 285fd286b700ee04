name: mbedTLS in PSRAM works on the same fragmented heap
device:
  free_heap: 120000
  largest_block: 12000
steps:
  - turn: {say: Hello?, via: serial, llm: {reply: Hello.}, expect: {reply: Hello.}}
