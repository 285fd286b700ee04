name: The default provider timeout waits for a model that thinks
steps:
  - turn: {say: Easy one., delay: 5s, llm: {reply: Easy.}, expect: {reply: Easy.}}
  - turn:
      say: Hard one.
      delay: 45s
      llm: {reply: Solved.}
      expect: {reply: Solved.}
