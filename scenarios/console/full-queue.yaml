name: The ninth waiting turn is refused as busy
steps:
  - turn:
      say: Take your time.
      delay: 8s
      llm: {reply: At last.}
      during:
        - when: provider_asked
          repeat:
            times: 8
            steps:
              - serial: {send: "TURN Waiting {n}", expect: "TURN <- Waiting {n}"}
        - {when: provider_asked, at: 3s, turn: {say: One too many., via: serial, expect: {outcome: busy}}}
        - {when: provider_asked, at: 4s, http: {post: /api/chat, form: {text: Me too}, expect: {status: 503}}}
  - serial: {timeout: 2m, expect: {contains: "ORCH REPLY [serial]: Waiting 8"}}
