name: Trouble that is more than a day old makes no observation
device: {settings: {cortexOn: true, cortexTick: 3600, cortexInterval: 604800}}
requires: [virtual_time]
steps:
  - mcp: &fails {tool: device.control, args: {action: {type: odd}}, expect: {error_type: failed}}
  - mcp: *fails
  - wait: 25h
  - mcp: *fails
  - mcp: *fails
  - wait: 2h
  - http: {get: /api/mem/vector, expect: {json: {total: 0}}}
  - mcp: *fails
  - wait: 2h
  - http:
      get: /api/mem/vector
      expect:
        json:
          mode: browse
          total: 1
          entries:
            - id: m1
              content: "This tool has failed again and again: device.control"
              importance: 0.4
              permanent: false
              creator: false
              source: cortex
              space: owner
              type: observation
              ttlHours: 96
              tsHours: 492372
