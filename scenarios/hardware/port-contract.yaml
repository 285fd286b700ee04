name: The port keeps the promises of port.hpp
requires: [cpp, writes, current_port]
steps:
  - serial:
      send: PORTCHECK
      expect: {matches: 'PORTCHECK passed=[1-9][0-9] failed=0\n', not_contains: broken}
