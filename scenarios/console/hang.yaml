name: The watchdog resets a hung main loop after eight seconds
requires: [nimbus]
steps:
  - serial: {send: HANG, expect: HANGING}
  - wait: 7s
  - wait: 2s
    expect:
      crash: {kind: task_wdt, task: main_loop}
      log: {contains: [Task watchdog got triggered, READY mode=1]}
  - serial: {send: PING, expect: PONG}
