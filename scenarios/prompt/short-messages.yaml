name: Short messages stay in the prompt while they are within the budget
steps:
  - turn: {say: The door code is 4711., llm: {reply: Noted.}}
  - repeat: {times: 6, steps: [{turn: {say: "Small talk {n}", llm: {reply: Yes.}}}]}
  - turn: {say: "What was the code?", llm: {reply: x}, expect: {prompt: {contains: "4711", not_contains: CONVERSATION SUMMARY}}}
  - repeat: {times: 11, steps: [{turn: {say: "More {n}", llm: {reply: Yes.}}}]}
  - turn: {say: The twentieth., llm: {reply: Yes.}, summary: The code is 4711., expect: {prompt: {contains: door code}}}
  - turn: {say: "And now?", expect: {prompt: {contains: "SUMMARY\nThe code is 4711.", not_contains: door code}}}
