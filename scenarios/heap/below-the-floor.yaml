name: Below the turn floor a message is refused, and only the history has it
requires: [exact_heap]
device:
  free_heap: 51999
boot:
  expect:
    log: {contains: at rest heap=51999}
steps:
  - turn:
      say: Are you there?
      expect: {outcome: low_heap, calls: 0, reply: {contains: low on memory}}
  - turn: {say: And here?, via: serial, expect: {outcome: low_heap}}
  - http: {get: /api/mem/stats, expect: {json: {episodicMsgs: 2}}}
