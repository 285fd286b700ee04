name: Day files older than 30 days are archived, and can still be searched
device:
  history: {days: 30, messages_per_day: 2}
steps:
  - clock: +1d
    expect: {log: {contains: archived 1 day files}}
  - clock: +60d
    expect: {log: {contains: archived 29 day files}}
  - reboot: power
  - http: {get: /api/mem/episodic?text=%231., expect: {json: {messages: [{id: 1}]}}}
  - turn: {say: Still there?, llm: {}, expect: {prompt: {contains: "Seeded message #60."}}}
  - http: {get: /api/mem/episodic?limit=2, expect: {json: {messages: [{id: 61}, {id: 60}]}}}
