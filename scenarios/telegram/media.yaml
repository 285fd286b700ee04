name: A caption is answered, and a bare picture or file is passed over
steps:
  - turn:
      media: photo
      say: What plant is this?
      llm: {reply: A fern.}
      expect: {reply: A fern., input: {contains: "What plant is this?"}}
  - turn: {media: sticker, expect: {outcome: ignored, calls: 0, log: {contains: without text}}}
  - turn: {media: document, expect: {outcome: ignored, calls: 0}}
  - turn: {say: Still there?, llm: {reply: I am.}, expect: {reply: I am.}}
