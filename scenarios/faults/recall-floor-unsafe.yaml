name: A recall floor above the resting heap hides every fact, and no turn fails
skip_sweeps: it shows a fault on purpose
device:
  memories: [The spare key is under the blue pot]
  options: {recall_floor: 70000}
steps:
  - turn:
      say: Where is the spare key?
      expect:
        outcome: ok
        embedded: []
        prompt: {not_contains: under the blue pot}
        log: {contains: "recall skipped: low heap"}
