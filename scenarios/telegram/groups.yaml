name: A listed group is answered as one chat, apart from its members' own
device:
  allow: [kitchen]
steps:
  - turn: {say: My locker code is 4417.}
  - turn:
      say: We are out of oats.
      from: ada
      group: kitchen
      llm: {reply: Noted.}
      expect: {reply: Noted., log: {contains: chat=-}}
  - turn:
      say: What do we need?
      group: kitchen
      expect:
        prompt: {contains: We are out of oats., not_contains: locker code}
        input: {contains: "[FROM] owner"}
  - turn: {say: Just us two., from: ada, expect: {outcome: ignored, calls: 0}}
  - turn:
      say: Anyone here?
      group: strangers
      expect: {outcome: ignored, calls: 0, log: {contains: not on the allow-list}}
