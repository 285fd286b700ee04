name: Reading only the newest history at boot starts the same device
requires: [virtual_time]
device:
  history: {days: 2000, messages_per_day: 4}
boot:
  expect:
    log: {contains: [256 history rows, READY]}
steps: []
