name: With only the stores' brief locks STATUS is answered during a turn
steps:
  - serial: {send: STATUS, expect: {contains: STATUS fw=}}
  - turn:
      say: Take your time.
      via: web
      delay: 20s
      llm: {reply: Done.}
      during:
        - {when: provider_asked, write-serial: "STATUS\n"}
      expect:
        reply: Done.
        log: {matches: '(?s)STATUS fw=.*turn end'}
