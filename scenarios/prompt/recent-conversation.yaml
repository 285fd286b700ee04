name: The prompt holds that chat's messages, oldest first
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
          contains: ["CONVERSATION\nuser: Question 1\nassistant: Answer 1", Answer 7]
          not_contains: [And now?, From elsewhere]
