name: A fact from before the clock was set starts its life when it is
device:
  clock: unset
steps:
  - turn:
      say: Keep this.
      llm: {mem_write: [{content: Written in no year, ttl: days}]}
      expect: {input: {not_contains: "[NOW]"}}
  - clock: 2026-08-01T12:00:00Z
  - clock: +95h
  - http: {get: /api/mem/stats, expect: {json: {vectors: 1, episodicMsgs: 1}}}
  - clock: +2h
  - http: {get: /api/mem/stats, expect: {json: {vectors: 0, archived: 1}}}
  - http: {get: /api/mem/episodic?text=keep, expect: {json: {messages: [{time: ""}]}}}
