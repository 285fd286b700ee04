name: A console turn on the turn task leaves the main loop free
steps:
  - turn:
      say: Slow one.
      via: serial
      delay: 12s
      llm: {reply: Slow.}
      during:
        - {when: provider_asked, at: 9s, serial: {send: PING, timeout: 1s, expect: PONG}}
      expect: {reply: Slow.}
