name: A write that got 503 gives up its place in the queue
requires: [virtual_time]
steps:
  - turn:
      say: Take your time.
      delay: 110s
      llm: {reply: Finished.}
      during:
        - &writes
          at: 3s
          repeat:
            times: 3
            steps: [{http: {post: /api/orch, json: {sysPrompt: Late.}, expect: {status: 503}}}]
        - *writes
        - *writes
        - {at: 100s, turn: {say: Room for me?, via: serial, expect: {outcome: ok}}}
