name: A reply and a question arrive as one message
matrix: {provider: [openai, anthropic, custom]}
steps:
  - turn:
      say: Book me a table.
      llm: {reply: Gladly., ask: For how many?}
      expect:
        replies: ["Gladly.\n\nFor how many?"]
        calls: 1
        input: {matches: '\[CHANNEL\] telegram\n\[USER\]\nBook me a table\.$'}
  - turn:
      say: Four.
      llm: {ask: At what time?}
      expect: {reply: At what time?}
