name: The console takes either line end, and names a bad argument
steps:
  - serial: {send: "  PING  ", expect: PONG}
  - serial: {send: !repeat [x, 513], expect: ERR line longer than 512 bytes}
  - serial: {send: !repeat [x, 511, y], expect: {contains: [ERR unknown, "xy'"]}}
  - serial: {send: TURN, expect: "ERR usage: TURN <text>"}
  - serial: {send: CLOCK 0, expect: &clock "ERR usage: CLOCK <seconds since 1970>"}
  - serial: {send: CLOCK 999999999999, expect: *clock}
  - serial: {send: CLOCK soon, expect: *clock}
  - serial: {send: "WIFI |secret", expect: &wifi "ERR usage: WIFI <ssid>|<password>"}
  - serial: {send: "WIFI 123456789012345678901234567890123|secret", expect: *wifi}
  - serial: {send: "WIFI home|1234567890123456789012345678901234567890123456789012345678901234", expect: *wifi}
  - serial: {send: SET, expect: &set "ERR usage: SET <name> <base64>"}
  - serial: {send: "SET sysPrompt !", expect: *set}
  - serial: {send: "WEBTOK?", expect: {matches: 'WEBTOK \S{8}'}}
  - write-serial: "PING\r"
  - wait-serial: PONG
  - write-serial: "A\0B\n"
  - wait-serial: ERR unknown 'A?B'
