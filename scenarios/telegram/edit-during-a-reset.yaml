name: An edit that was in flight at a power cut is answered, although the history already has its text
steps:
  - turn: {say: Wake me at 7.}
  - turn:
      say: Wake me at 8.
      edited: true
      delay: 20s
      llm: {reply: At 8 then.}
      during: [{when: provider_asked, reboot: power}]
      expect: {calls: 2, reply: At 8 then.}
