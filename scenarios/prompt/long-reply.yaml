name: A long reply is in the next prompt whole
steps:
  - turn: {say: "Give me a recipe", llm: {reply: !repeat ["Step by step. ", 80, LASTSTEP]}}
  - turn: {say: "Explain the last step", llm: {reply: x}, expect: {prompt: {contains: LASTSTEP}}}
