name: A second poller is reported to the owner once, and polling goes on
steps:
  - telegram: rival
  - {wait: 10s, expect: {sent: [{text: {contains: Another program is polling}}]}}
  - telegram: rival
  - {wait: 10s, expect: {sent: []}}
  - turn: {say: Still there?, llm: {reply: Yes.}, expect: {replies: [Yes.]}}
