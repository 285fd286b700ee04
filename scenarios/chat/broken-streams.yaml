name: A client or a provider that leaves in mid-stream leaks nothing and blocks no turn
requires: [virtual_time]
matrix: {provider: [openai, anthropic, custom]}
limits: {heap_floor: 40000, tls_sessions: 2, heap_growth: {internal: 0, psram: 4000}}
steps:
  - chat: {say: Warm up, stream: true}
  - turn: {say: Before}
  - repeat:
      times: 3
      steps:
        - chat:
            say: The client leaves
            stream: true
            llm: [One, Two, Three]
            gap: 30s
            leave_after: 1
            expect: {reply: One, log: {contains: the client has left}}
        - chat:
            say: The provider leaves
            stream: true
            llm: [One, Two]
            ends: dropped
            expect: {events: [{text: One}, {text: Two}, {error: broken answer}], calls: 1}
        - chat: {say: It stalls, stream: true, ends: stalled, expect: {error: timed out}}
        - chat: {say: It runs out, stream: true, ends: cut_off, expect: {error: incomplete answer}}
        - chat: {say: It refuses, stream: true, ends: refused, expect: {error: the model refused}}
  - turn: {say: After, expect: {reply: After}}
  - http: {get: /sessions/default/history, expect: {json: {episodes: {length: 1}}}}
