name: Messages that arrive during a turn are answered in order
steps:
  - turn:
      say: First.
      delay: 8s
      llm: {reply: One.}
      expect: {reply: One.}
      during:
        - at: 2s
          turn:
            say: Second.
            llm: {reply: Two.}
            expect: {reply: Two., prompt: {contains: "assistant: One."}}
        - at: 3s
          turn:
            say: Third.
            llm: {reply: Three.}
            expect: {reply: Three., prompt: {contains: "assistant: Two."}}
        - at: 4s
          turn: {say: Fourth., via: serial, llm: {reply: Four.}, expect: {reply: Four.}}
