name: The port keeps the promises of port.hpp
requires: [cpp, writes, current_port]
steps:
  - serial:
      send: PORTCHECK
      expect: {contains: PORTCHECK passed=47 failed=0, not_contains: broken}
