name: A stack that is enough for polling overflows in a turn
skip_sweeps: it shows a fault on purpose
requires: [cpp, exact_stack]
device:
  # On `native` the poll needs about 5,900 bytes and a turn about 8,200.
  options: {turn_stack: 7 KiB}
steps:
  - wait: 40s
  - turn:
      say: Hello?
      via: serial
      expect:
        crash: {kind: stack_overflow, task: tg_poll}
        reply: null
