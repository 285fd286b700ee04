name: Waiting for a lock that a turn holds across TLS starves the watchdog
skip_sweeps: it shows a fault on purpose
device:
  options: {status_lock: writer}
steps:
  # The lock is free between turns, so nothing shows.
  - serial: {send: STATUS, expect: {contains: STATUS fw=}}
  - turn:
      say: Take your time.
      via: web
      delay: 20s
      llm: {reply: Done.}
      during:
        - {when: provider_asked, write-serial: "STATUS\n"}
      expect:
        crash: {kind: task_wdt, task: main_loop}
        outcome: lost
        log: {not_contains: STATUS fw=}
