name: A day of long polls costs no heap and no reset
limits:
  heap_floor: 56000
steps:
  - wait: 24h
    expect: {log: null}
  - turn: {say: Still awake?, llm: {reply: Wide awake.}, expect: {reply: Wide awake.}}
