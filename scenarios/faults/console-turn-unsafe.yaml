name: A console turn on the main loop starves the watchdog
skip_sweeps: it shows a fault on purpose
device:
  options: {console_turn: main_loop}
steps:
  # It takes a slow provider to show the fault.
  - turn: {say: Quick one., via: serial, delay: 2s, llm: {reply: Quick.}, expect: {reply: Quick.}}
  - turn:
      say: Slow one.
      via: serial
      delay: 12s
      llm: {reply: Slow.}
      expect:
        crash: {kind: task_wdt, task: main_loop}
        reply: null
  - serial: {send: PING, expect: PONG}
