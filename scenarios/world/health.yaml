name: system.health counts what works, what is degraded and what is absent
device:
  sd: false
  clock: unset
steps:
  - mcp:
      tool: system.health
      expect:
        json:
          ok: 7
          degraded: 1
          absent: 1
          components: {contains: [{key: sd, state: absent}, {key: clock, detail: not set}]}
