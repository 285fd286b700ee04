name: A short provider timeout cuts off a model that is still thinking
skip_sweeps: it shows a fault on purpose
device:
  options: {provider_timeout_s: 30}
steps:
  - turn: {say: Easy one., delay: 5s, llm: {reply: Easy.}, expect: {reply: Easy.}}
  - turn:
      say: Hard one.
      delay: 45s
      llm: {reply: Solved.}
      expect: {outcome: provider_failed, reply: {contains: timed out}}
