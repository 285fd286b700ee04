name: A loop floor above the resting heap hides every tool, and no turn fails
skip_sweeps: it shows a fault on purpose
device:
  settings: {orchLoop: true}
  options: {loop_floor: 70000}
steps:
  - turn:
      say: Look up the spare key.
      expect: {outcome: ok, tools: [], log: {contains: "single call: low heap"}}
