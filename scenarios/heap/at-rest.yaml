name: The resting heap leaves room above the turn floor
limits:
  heap_floor: 56000
boot:
  expect:
    log: {matches: 'at rest heap=6[234][0-9]{3} '}
steps:
  - turn: {say: Remember the milk., llm: {mem_write: [{content: Buy milk}]}, expect: {outcome: ok}}
  - turn: {say: What should I buy?, llm: {reply: Milk.}, expect: {outcome: ok}}
