name: A provider error is retried once, then the user is told
matrix: {provider: [openai, anthropic, custom]}
steps:
  - fault: {service: provider, status: 503}
  - turn: {say: First., llm: {reply: Here.}, expect: {reply: Here., calls: 2}}
  - fault: {service: provider, status: 500, times: 2}
  - turn:
      say: Second.
      expect: {outcome: provider_failed, calls: 2, reply: {contains: HTTP 500}}
  - fault: {service: provider, status: 401}
  - turn: {say: Third., expect: {outcome: provider_failed, calls: 1}}
  # The messages were stored although their turns failed.
  - turn: {say: Fourth., llm: {}, expect: {prompt: {contains: "user: Second.\nuser: Third."}}}
