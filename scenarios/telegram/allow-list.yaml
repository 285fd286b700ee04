name: A stranger is ignored, and an empty allow-list admits nobody
steps:
  - turn:
      say: Let me in.
      from: mallory
      expect: {outcome: ignored, reply: null, calls: 0, log: {contains: not on the allow-list}}
  - turn: {say: It is me., llm: {reply: Welcome.}, expect: {reply: Welcome.}}
  - http: {post: /api/orch, form: {clr_tgAllow: 1}}
  - turn: {say: Still me., expect: {outcome: ignored, calls: 0}}
  - http: {get: /api/mem/stats, expect: {json: {episodicMsgs: 2}}}
