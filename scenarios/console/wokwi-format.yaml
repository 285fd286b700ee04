name: A scenario in Wokwi's own format
version: 1
author: nimbus-emu
steps:
  - wait-serial: READY mode=1
  - name: Ask
    write-serial: "PI"
  - delay: 100ms
  - write-serial: [78, 71, 10]
  - wait-serial: PONG
