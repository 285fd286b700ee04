name: An edit is answered as one, unless it changed no text
steps:
  - turn: {say: Wake me at 7., llm: {reply: At 7.}, expect: {reply: At 7.}}
  - turn: {say: Wake me at 7., edited: true, expect: {outcome: ignored, reply: null, calls: 0}}
  - turn:
      say: Wake me at 8.
      edited: true
      llm: {reply: At 8 then.}
      expect: {reply: At 8 then., input: {contains: "[EDITED]"}, prompt: {contains: Wake me at 7.}}
