name: A loop floor under the resting heap lets the turn offer its tools
device:
  settings: {orchLoop: true}
steps:
  - turn:
      say: Look up the spare key.
      expect: {outcome: ok, tools: {contains: memory_search}}
