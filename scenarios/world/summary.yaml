name: A conversation over 3000 bytes becomes a summary and its last two messages
steps:
  - turn: {say: !repeat [a, 900], llm: {reply: !repeat [b, 900]}}
  - turn: {say: !repeat [c, 900], llm: {reply: Short.}}
  - turn:
      say: The last question.
      llm: {reply: !repeat [d, 900]}
      summary: !repeat ["They traded letters. ", 60]
      expect: {prompt: {not_contains: SUMMARY, contains: !repeat [a, 900]}}
  - turn: {say: Go on., llm: {reply: Fine.}, expect: {prompt: {not_contains: [aaa, Short.]}}}
  - reboot: power
  - turn:
      say: And now?
      llm: {}
      expect:
        prompt:
          matches: "## CONVERSATION SUMMARY\nThey traded.{1189}\n\n\
            ## RECENT CONVERSATION\nuser: The last question.\nassistant: d{900}\nuser: Go on."
