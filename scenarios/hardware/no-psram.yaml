name: Without PSRAM no TLS session fits, and the device says so and stays up
device:
  psram: false
boot:
  expect:
    crash: tls_alloc_failed
    log: {contains: "allocation failed: size=16717 heap=internal task=tg_poll"}
steps:
  - serial: {send: STATUS, expect: {contains: " psram=0 "}}
  - turn:
      say: Are you there?
      via: serial
      expect: {outcome: low_heap, reply: {contains: low on memory}}
