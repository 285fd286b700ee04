name: A provider that cannot be reached or trusted gets no request
limits:
  heap_floor: 52000
steps:
  - route: {openai: refused}
  - turn: {say: One, expect: {calls: 0, reply: {contains: no connection}}}
  - route: {openai: silent}
  - turn: {say: Two, expect: {calls: 0, reply: {contains: no connection}}}
  - route: {openai: stalled_handshake}
  - turn: {say: Three, expect: {calls: 0, reply: {contains: TLS failed}}}
  - route: {openai: bad_certificate}
  - turn:
      say: Four
      expect: {calls: 0, outcome: provider_failed, log: {contains: certificate not trusted}}
  - route: {openai: up}
  - turn: {say: Five, llm: {reply: Back.}, expect: {reply: Back.}}
