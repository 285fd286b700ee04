name: A long episode goes into the prompt whole
steps:
  - chat: {say: "Give me a recipe", llm: !repeat ["Step by step. ", 80, LASTSTEP]}
  - chat: {say: "Explain the last step", llm: x, expect: {prompt: {contains: LASTSTEP}}}
