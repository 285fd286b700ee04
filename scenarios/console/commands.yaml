name: The console answers its commands and refuses the rest
requires: [nimbus]
steps:
  - serial: {send: PING, expect: PONG}
  - serial:
      send: STATUS
      expect: {matches: 'STATUS fw=\S+ build=test mode=1 .*heap=[0-9]+ .* vec=[0-9]+/[0-9]+ '}
  - serial: {send: "PROMPT?", expect: {contains: ["## CAPABILITIES", PROMPT END]}}
  - serial: {send: "WEBTOK?", expect: {matches: "WEBTOK [0-9a-f]{24}"}}
  - serial: {send: ping, expect: "ERR unknown 'ping'"}
  - serial: {send: TURN, expect: {contains: ERR usage}}
  - serial: {send: !repeat [x, 513], expect: ERR line longer than 512 bytes}
  - serial: {send: REBOOT, expect: {contains: [REBOOTING, READY mode=1]}}
