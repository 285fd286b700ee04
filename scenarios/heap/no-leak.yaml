name: Fifty turns leave the heap as they found it
requires: [exact_heap]
device:
  free_heap: 60000
limits:
  heap_floor: 53000
steps:
  - repeat:
      times: 50
      steps:
        - turn:
            say: Turn {n}
            llm: {reply: "Reply {n}", memory: "Note {n}", mem_write: [{content: "Fact {n}"}]}
            expect: {outcome: ok}
  - http: {get: /api/state, expect: {json: {heap: {min: 56000}, psramFree: {min: 8200000}}}}
