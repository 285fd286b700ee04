name: Facts survive a power cut and a restart
limits:
  heap_floor: 52000
steps:
  - turn:
      say: The bike lock opens with 2580.
      llm: {reply: Kept., mem_write: [{content: The bike lock opens with 2580}]}
  - reboot: power
    expect: {log: {contains: ["rst:0x1 (POWERON)", "1 facts, 2 history rows"]}}
  - mcp: {tool: memory.write, args: {content: The shed key hangs by the door}}
  - reboot: soft
    expect: {log: {contains: "rst:0xc (RTC_SW_CPU_RST)"}}
  - http: {get: /api/mem/stats, expect: {json: {vectors: 2, store: sd, maxVectors: 5000}}}
  - turn:
      say: How does the bike lock open?
      llm: {reply: With 2580.}
      expect: {prompt: {contains: "- [50%] The bike lock opens with 2580"}}
