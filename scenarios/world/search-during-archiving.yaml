name: A search skips no day while the days are moved to the archive
requires: [virtual_time]
device:
  history: {days: 8, messages_per_day: 1}
steps:
  - serial: {send: CLOCK 1780000000, expect: {contains: CLOCK}}
  - repeat:
      times: 8
      steps:
        - http: {get: /api/mem/episodic?kind=message, expect: {json: {messages: {length: 8}}}}
