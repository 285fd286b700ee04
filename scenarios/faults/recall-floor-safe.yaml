name: A recall floor under the resting heap lets the fact reach the prompt
device:
  memories: [The spare key is under the blue pot]
steps:
  - turn:
      say: Where is the spare key?
      expect:
        outcome: ok
        embedded: {length: 1}
        prompt: {contains: under the blue pot}
