name: A provider's retry shares its deadline, and a stalled one costs no more than that
requires: [virtual_time]
device:
  provider: [openai, anthropic]
  options: {provider_timeout_s: 20}
steps:
  - fault: {service: responses, network: stalled_body}
  - turn:
      say: Hello?
      llm: [{reply: Half of this arrives.}, {reply: Here.}]
      expect: {reply: Here., providers: [openai, anthropic], log: {contains: "openai: timed out"}}
  - http: {get: /api/state, expect: {json: {uptime: {min: 20000, max: 25000}}}}
  # The wait that it asks for would outlast the deadline.
  - fault: {service: responses, status: 429, retry_after: 19s}
  - turn: {say: Again?, expect: {providers: [openai, anthropic]}}
  - fault: {service: responses, status: 429, retry_after: 10s}
  - turn: {say: And again?, expect: {providers: [openai, openai]}}
  - http: {get: /api/state, expect: {json: {uptime: {min: 36000, max: 42000}}}}
