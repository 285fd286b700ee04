name: The round after the 32nd call must finish the turn
device: {settings: {orchLoop: true}}
steps:
  - turn:
      say: Look often.
      llm:
        - &eight {tools: [&look {name: session.list}, *look, *look, *look, *look, *look, *look, *look]}
        - *eight
        - *eight
        - *eight
        - {reply: Enough.}
      expect: {reply: Enough., request: {tool_choice: {name: orch_turn}}}
