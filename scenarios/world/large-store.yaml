name: With 5,000 facts and 50,000 messages the device boots in time and keeps its heap
requires: [virtual_time]
device:
  memories: 5000
  history: {days: 50, messages_per_day: 1000}
limits:
  heap_floor: 54000
boot:
  expect:
    log: {matches: 'I \([0-7]?[0-9]{3}\) boot: 5000 facts'}
steps:
  - http:
      get: /api/mem/stats
      expect: {json: {vectors: 5000, episodicMsgs: {max: 4000}, epiTruncated: true}}
  # One call is bounded, and owns up to what it has not read.
  - http:
      get: /api/mem/episodic?text=%231.
      expect:
        json: {total: 0, olderExists: true, searchedTo: {matches: ^2026-02-2}, coldBytes: {max: 280000}}
  - http: {get: /api/mem/episodic?text=%231.&day=2026-01-11, expect: {json: {messages: [{id: 1}]}}}
  - turn:
      say: What is fact 4321 about?
      llm: {mem_write: [{content: One more than fits}]}
      expect: {outcome: ok, prompt: {contains: ["Fact 4321 is about", "Seeded message #50000."]}}
  - http: {get: /api/mem/stats, expect: {json: {vectors: 5000}}}
