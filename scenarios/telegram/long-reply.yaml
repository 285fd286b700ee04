name: A long reply is split between characters
steps:
  - turn:
      say: !repeat [🙂, 4096]
      llm: {reply: !repeat [🌧, 5000]}
      expect:
        input: {contains: !repeat [🙂, 4096]}
        replies: [{length: 4096}, {length: 904}]
        reply: !repeat [🌧, 5000]
