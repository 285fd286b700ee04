name: Caps count bytes and cut between characters
matrix: {provider: [openai, anthropic, custom]}
steps:
  - turn:
      say: Write a lot.
      llm:
        memory: !repeat [x, 1199, é]
        mem_write: [{content: !repeat [€, 401]}]
        mem_query: [a, b, c, d, e, f, g]
        scratchpad:
          active: !repeat [y, 241]
          long: [!repeat [z, 161], "2", "3", "4", "5", "6", "7", "8", "9"]
      expect:
        turn:
          memory: !repeat [x, 1199]
          mem_write: [{content: {length: 400}}]
          mem_query: [a, b, c, d, e, f]
          scratchpad:
            active: {length: 240}
            long: [{length: 160}, "2", "3", "4", "5", "6", "7", "8"]
  - turn:
      say: Exactly at the caps.
      llm:
        memory: !repeat [x, 1200]
        mem_write: [{content: ant}, {content: bee}, {content: cod}, {content: doe}, {content: eel},
                    {content: fox}, {content: gnu}]
      expect: {turn: {memory: {length: 1200}, mem_write: {length: 6}}}
  - http: {get: /api/mem/stats, expect: {json: {vectors: 7}}}
