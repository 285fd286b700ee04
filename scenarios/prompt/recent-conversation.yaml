name: The prompt holds the chat's last twelve messages
steps:
  - repeat:
      times: 7
      steps:
        - turn: {say: "Question {n}", llm: {reply: "Answer {n}"}}
  - turn: {say: From elsewhere, via: serial, llm: {reply: Elsewhere}}
  - turn:
      say: And now?
      llm: {}
      expect:
        prompt:
          contains: ["CONVERSATION\nuser: Question 2\nassistant: Answer 2", Answer 7]
          not_contains: [Answer 1, And now?, From elsewhere]
