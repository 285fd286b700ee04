name: A slow provider is waited for, up to two minutes
matrix: {provider: [openai, anthropic, custom]}
requires: [virtual_time]
steps:
  - turn: {say: Think hard., delay: 110s, llm: {reply: Done thinking.}, expect: {reply: Done thinking.}}
  - turn:
      say: Think harder.
      delay: 125s
      llm: {reply: Too late.}
      expect: {outcome: provider_failed, reply: {contains: timed out}}
  - turn: {say: Still there?, llm: {reply: Yes.}, expect: {reply: Yes.}}
