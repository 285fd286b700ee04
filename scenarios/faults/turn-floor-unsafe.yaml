name: A turn floor above the resting heap refuses every message
skip_sweeps: it shows a fault on purpose
device:
  options: {turn_floor: 200000}
steps:
  - turn: {say: Hello?, expect: {outcome: low_heap, calls: 0}}
  - turn: {say: Hello again?, expect: {outcome: low_heap, calls: 0}}
