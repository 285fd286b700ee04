name: A turn floor under the resting heap lets the same messages through
steps:
  - turn: {say: Hello?, expect: {outcome: ok, calls: 1}}
  - turn: {say: Hello again?, expect: {outcome: ok, calls: 1}}
