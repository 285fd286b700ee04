name: Reading years of history at boot outlasts the watchdog on every start
skip_sweeps: it shows a fault on purpose
requires: [virtual_time]
device:
  history: {days: 2000, messages_per_day: 4}
  options: {history_scan: whole}
boot:
  expect:
    crash: boot_loop
    log: {contains: Task watchdog got triggered, not_contains: READY}
steps: []
