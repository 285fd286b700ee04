name: A reply follows a group that has moved unannounced
device: {allow: [kitchen]}
steps:
  - turn:
      group: kitchen
      say: Take your time.
      delay: 5s
      llm: {reply: Done.}
      during: [{when: provider_asked, telegram: {migrate: kitchen, announced: false}}]
    expect: {sent: [{to: {max: -1000000000000}, text: Done.}]}
  - turn: {group: kitchen, say: Again?, llm: {reply: Again.}, expect: {reply: Again.}}
