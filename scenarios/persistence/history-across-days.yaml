name: History carries across midnight and a power cut
device:
  clock: 2026-06-30T23:58:00Z
steps:
  - turn: {say: Good night., llm: {reply: Sleep well.}, expect: {input: {contains: 2026-06-30T}}}
  - clock: +8h
  - turn: {say: Good morning., llm: {reply: Slept well?}, expect: {input: {contains: 2026-07-01T}}}
  - reboot: power
  - turn:
      say: Yes.
      llm: {}
      expect:
        prompt: {contains: "user: Good night.\nassistant: Sleep well.\nuser: Good morning."}
