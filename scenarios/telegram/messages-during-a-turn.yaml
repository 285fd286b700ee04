name: Messages that arrive during a turn are answered in order
steps:
  - turn:
      say: First.
      delay: 8s
      llm: {reply: One.}
      expect: {reply: One.}
      during:
        - when: provider_asked
          turn:
            say: Second.
            llm: {reply: Two.}
            expect: {reply: Two., prompt: {contains: "assistant: One."}}
        - when: provider_asked
          at: 1s
          turn:
            say: Third.
            llm: {reply: Three.}
            expect: {reply: Three., prompt: {contains: "assistant: Two."}}
        - when: provider_asked
          at: 2s
          turn: {say: Fourth., via: serial, llm: {reply: Four.}, expect: {reply: Four.}}
