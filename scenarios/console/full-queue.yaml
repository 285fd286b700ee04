name: The ninth waiting turn is refused as busy
requires: [virtual_time]
steps:
  - turn:
      say: Take your time.
      delay: 20s
      llm: {reply: At last.}
      during:
        - at: 3s
          repeat:
            times: 8
            steps:
              - serial: {send: "TURN Waiting {n}", expect: "TURN <- Waiting {n}"}
        - {at: 5s, turn: {say: One too many., via: serial, expect: {outcome: busy}}}
        - {at: 6s, http: {post: /api/chat, form: {text: Me too}, expect: {status: 503}}}
  - serial: {expect: {contains: "ORCH REPLY [serial]: Waiting 8"}}
