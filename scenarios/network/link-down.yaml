name: A message written during an outage is answered after it
steps:
  - route: {telegram: silent}
  - turn:
      say: Anyone home?
      llm: {reply: Here.}
      during:
        - {at: 20s, serial: {send: PING, expect: PONG}}
        - {at: 60s, route: {telegram: up}}
      expect: {replies: [Here.], log: {contains: "api.telegram.org: no connection"}}
