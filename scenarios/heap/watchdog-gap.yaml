name: The watchdog is fed on time while a slow provider thinks
limits:
  # An idle main loop feeds it every 2 s.
  watchdog_gap: 2500ms
steps:
  - turn: {say: Think., via: serial, delay: 20s, llm: {reply: Done.}, expect: {reply: Done.}}
