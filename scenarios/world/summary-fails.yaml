name: When summarising fails, the oldest messages are dropped instead
steps:
  - turn: {say: !repeat [a, 1500], llm: {reply: !repeat [b, 900]}}
  - turn:
      say: !repeat [c, 900]
      delay: 5s
      llm: {reply: !repeat [d, 900]}
      during: [{when: provider_asked, fault: {service: responses, status: 400}}]
      expect: {log: {contains: "no summary: HTTP 400"}}
  - turn:
      say: Go on.
      llm: {}
      expect: {prompt: {contains: "CONVERSATION\nassistant: bbb", not_contains: [aaa, SUMMARY]}}
