name: Twenty turns that store no fact cost only their places in the history index
requires: [exact_heap]
limits:
  heap_growth: {internal: 0, psram: 2 KB}
steps:
  - repeat:
      times: 20
      steps:
        - turn: {say: "Turn {n}", llm: {reply: "Reply {n}"}, expect: {reply: "Reply {n}"}}
