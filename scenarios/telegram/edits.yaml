name: An edit does not start a second turn
steps:
  - turn: {say: Wake me at 7., llm: {reply: At 7.}, expect: {reply: At 7.}}
  - turn: {say: Wake me at 8., edited: true, expect: {outcome: ignored, reply: null, calls: 0}}
  - turn:
      say: When was that?
      expect: {prompt: {contains: Wake me at 7., not_contains: Wake me at 8.}}
