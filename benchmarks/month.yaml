name: Thirty days with the cortex on, daily traffic and outages
device: {provider: [openai, anthropic], settings: {cortexOn: true}}
limits:
  heap_floor: 40000
  tls_sessions: 2
  watchdog_gap: 4s
  # PSRAM holds the month's facts, episodes and history index.
  heap_growth: {internal: 256, psram: 80 KB}
steps:
  - chat: {say: Good morning, stream: true}
  - repeat:
      times: 30
      steps:
        - turn:
            say: "Day {n} begins."
            llm: {reply: Noted., mem_write: [{content: "Errand{n} is due", type: goal, ttl: days}]}
        - chat: {say: "What is due on day {n}?", stream: true}
        - chat: {say: Never mind that, stream: true, leave_after: 1}
        - wait: 8h
        - route: {openai: refused, anthropic: stalled_handshake, telegram: refused}
        - wait: 2h
        - route: {openai: up, anthropic: up, telegram: up}
        - wait: 6h
        - fault: {service: responses, status: 500, times: 2}
        - turn: {say: "Evening {n}.", expect: {reply: "Evening {n}.", prompt: {contains: Memory Context}}}
        - wait: 8h
  - mcp: {tool: system.health, expect: {json: {degraded: 0, cortex: {breakers: [], lastBulletin: ok}}}}
